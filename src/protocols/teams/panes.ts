import { readFileSync } from 'node:fs';
import { basename } from 'node:path';
import { attempt } from '../../platform/errors.ts';
import { hasProcFolder, processInfo } from '../../platform/process-table.ts';

// An Agent Team's config names its teammates' panes but not their tmux server, and every server has a %1.

type LeadProcess = { readonly pid: number; readonly procStart: string } | undefined;

function hasEnded({ pid, procStart }: NonNullable<LeadProcess>): boolean {
  const info = processInfo(pid);
  return info === null || (hasProcFolder() && procStart !== '' && String(info.started) !== procStart);
}

/**
 * The socket of the server that has the teammates' panes: the lead's own, or the name of the one that
 * a lead outside tmux starts. Empty once the lead has ended, and null where the system does not say.
 */
export function socketOfTeam(lead: LeadProcess): string | null {
  if (lead === undefined) return null;
  if (hasEnded(lead)) return '';
  const variables = attempt(() => readFileSync(`/proc/${lead.pid}/environ`, 'utf8'));
  if (variables === undefined) return null;
  return /(?:^|\0)TMUX=([^\0]*),\d+,\d+(?:\0|$)/.exec(variables)?.[1] ?? `claude-swarm-${lead.pid}`;
}

/** False when the team's panes are known to be on another server than the one with this socket. */
export function isOnServer(lead: LeadProcess, socket: string): boolean {
  const own = socketOfTeam(lead);
  return own === null || (own !== '' && (own === socket || own === basename(socket)));
}
