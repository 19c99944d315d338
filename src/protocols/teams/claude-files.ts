import { realpathSync, readFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { join, basename } from 'node:path';
import * as z from 'zod/mini';
import { namesIn } from '../../files/read.ts';
import { readRecord } from '../../files/small-record.ts';
import { attempt } from '../../platform/errors.ts';
import { isPresent } from '../../platform/lists.ts';
import { projectPath } from '../../platform/project.ts';
import { looseText } from '../../platform/validate.ts';
import { hasProcFolder, processInfo } from '../../platform/process-table.ts';
import { agentName, isName } from '../names.ts';
import type { AgentTeam } from './roster.ts';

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
function socketOfTeam(lead: LeadProcess): string | null {
  if (lead === undefined) return null;
  if (hasEnded(lead)) return '';
  const variables = attempt(() => readFileSync(`/proc/${lead.pid}/environ`, 'utf8'));
  if (variables === undefined) return null;
  return /(?:^|\0)TMUX=([^\0]*),\d+,\d+(?:\0|$)/.exec(variables)?.[1] ?? `claude-swarm-${lead.pid}`;
}

/** False when the team's panes are known to be on another server than the one with this socket. */
function isOnServer(lead: LeadProcess, socket: string): boolean {
  const own = socketOfTeam(lead);
  return own === null || (own !== '' && (own === socket || own === basename(socket)));
}

// These files have no contract, so whatever does not fit is passed over.

const configSchema = z.lazy(() =>
  z.object({
    createdAt: looseText,
    leadSessionId: looseText,
    leadProcess: z.catch(z.optional(z.object({ pid: z.int(), procStart: looseText })), undefined),
    members: z.array(
      z.object({ name: z.string(), agentType: looseText, cwd: looseText, tmuxPaneId: looseText }),
    ),
  }),
);
type Config = z.infer<typeof configSchema> & { readonly name: string };

const taskSchema = z.lazy(() =>
  z.object({
    id: looseText,
    subject: looseText,
    status: looseText,
    owner: looseText,
    blockedBy: z._default(z.array(looseText), []),
  }),
);

export function claudeFolder(): string | undefined {
  return attempt(() => realpathSync.native(process.env.CLAUDE_CONFIG_DIR || join(homedir(), '.claude')));
}

function readConfig(name: string): Config | null {
  const folder = claudeFolder();
  if (folder === undefined || !/^\w[\w.-]*$/.test(name)) return null;
  const config = readRecord(folder, `teams/${name}/config.json`, configSchema);
  return config && { ...config, name };
}

function teammatesIn({ members }: Config): AgentTeam['members'] {
  return members
    .filter(
      ({ name, agentType, tmuxPaneId }) =>
        isName(agentName(name)) &&
        name !== 'team-lead' &&
        agentType !== 'team-lead' &&
        tmuxPaneId !== 'leader',
    )
    .map(({ name, tmuxPaneId }) => ({
      name: agentName(name),
      pane: /^%\d+$/.test(tmuxPaneId) ? tmuxPaneId : null,
    }));
}

/** The Agent Teams that work in this project, newest first. Their names say nothing, and old ones linger. */
function configsFor(root: string): Config[] {
  const folder = claudeFolder();
  if (folder === undefined) return [];
  const worksHere = (cwd: string): boolean =>
    cwd.startsWith('/') && typeof attempt(() => projectPath({ root, checkout: root }, cwd)) === 'string';
  const createdAt = (config: Config): number => Number(config.createdAt) || Date.parse(config.createdAt) || 0;
  return namesIn(folder, 'teams')
    .map(readConfig)
    .filter(isPresent)
    .filter(({ members }) => members.some(({ cwd }) => worksHere(cwd)))
    .sort((a, b) => createdAt(b) - createdAt(a));
}

/** A task of the client's own list, whose ID is not one of the session's. */
export function readPlatformTask(team: string, id: string): z.infer<typeof taskSchema> | null {
  const folder = claudeFolder();
  const isSafe = [team, id].every((word) => /^\w[\w.-]*$/.test(word));
  return folder !== undefined && isSafe ? readRecord(folder, `tasks/${team}/${id}.json`, taskSchema) : null;
}

/** The project's Agent Team. Every plain session has a team of one, which does not hide a real team. */
export function readAgentTeam(root: string): AgentTeam | null {
  const configs = configsFor(root);
  const config = configs.find((each) => teammatesIn(each).length > 0) ?? configs[0];
  if (!config) return null;
  const tasks = namesIn(claudeFolder() ?? '', `tasks/${config.name}`)
    .filter((name) => name.endsWith('.json'))
    .map((name) => readPlatformTask(config.name, name.slice(0, -'.json'.length)))
    .filter(isPresent);
  return {
    name: config.name,
    socket: socketOfTeam(config.leadProcess),
    members: teammatesIn(config),
    tasks: tasks.map((task) => ({ ...task, owner: agentName(task.owner) || null })),
  };
}

/** The team that a session leads, which is named after it. */
export function agentTeamLedBy(sessionId: string): Pick<AgentTeam, 'name' | 'members'> | null {
  const config = readConfig(`session-${sessionId.slice(0, 8)}`);
  return config && { name: config.name, members: teammatesIn(config) };
}

/** The teammate that a client is, by the arguments that its lead started it with, or else by its pane. */
export function teammateAt(
  root: string,
  commandLine: string,
  pane: { id: string; socket: string } | null,
): { name: string; team: string } | null {
  const [, name = '', team = ''] = /^\S+ (?:\S+ )?--agent-id ([^\s@]+)@(\S+)/.exec(commandLine) ?? [];
  if (isName(agentName(name))) return { name: agentName(name), team };
  if (pane === null) return null;
  for (const config of configsFor(root)) {
    const member = teammatesIn(config).find((each) => each.pane === pane.id);
    if (member && isOnServer(config.leadProcess, pane.socket)) {
      return { name: member.name, team: config.name };
    }
  }
  return null;
}
