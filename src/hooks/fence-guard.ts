import { lstatSync, readFileSync } from 'node:fs';
import { dirname, resolve } from 'node:path';
import { ADAPTERS, type Client } from '../clients/adapters.ts';
import { neverFailing } from '../clients/command-hooks.ts';
import type { HookEvent } from '../clients/event.ts';
import { REACH_VARIABLE, SHELL_VARIABLE, type Reach } from '../clients/sandbox.ts';
import { attempt } from '../platform/errors.ts';
import { isInside, realPathSoFar } from '../platform/folders.ts';
import { listed } from '../platform/words.ts';

// The fence holds an agent's commands, but a client edits files in its own process. Agents can write the
// team's files, so nothing here depends on those.

/** A link that leads nowhere is followed by the write, and creates its target. */
function hasLink(path: string): boolean {
  const isLink = lstatSync(path, { throwIfNoEntry: false })?.isSymbolicLink() ?? false;
  return isLink || (dirname(path) !== path && hasLink(dirname(path)));
}

function mayWrite({ writable, unwritable }: Reach, file: string): boolean {
  const path = realPathSoFar(file);
  const holds = (folder: string): boolean => isInside(realPathSoFar(folder), path);
  return !hasLink(path) && writable.some(holds) && !unwritable.some(holds);
}

/** Why a fenced agent may not make this call, or null. */
export function fenceRefusal(client: Client, { kind, tool, cwd, isCut }: HookEvent): string | null {
  const reachFile = process.env[REACH_VARIABLE];
  if (reachFile === undefined || kind !== 'before-tool') return null;
  if (tool?.kind === 'command') {
    if (process.env[SHELL_VARIABLE] === undefined) {
      return `popcorn refused this command: this ${ADAPTERS[client].title} would run it outside the sandbox. Say so, and end your turn.`;
    }
    // The shell would take it for the client's own hook.
    return tool.command.trim().endsWith(neverFailing(` hook ${client}`))
      ? 'popcorn refused this command: only the client runs its hooks.'
      : null;
  }
  if (tool?.kind !== 'edit') return null;
  if (isCut || tool.files.length === 0) {
    return 'popcorn refused this edit: it cannot tell which files it changes.';
  }
  const isAllowed = (file: string): boolean =>
    attempt(() => mayWrite(JSON.parse(readFileSync(reachFile, 'utf8')) as Reach, resolve(cwd, file))) ??
    false;
  const refused = tool.files.filter((file) => !isAllowed(file));
  if (refused.length === 0) return null;
  return `popcorn refused this edit to ${listed(refused)}: the sandbox keeps you to the worktree, and from git's and the clients' own files in it. If the task needs this, flag it.`;
}
