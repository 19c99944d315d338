import { readFileSync, readlinkSync } from 'node:fs';
import { attempt } from '../../platform/errors.ts';
import { isInside } from '../../platform/folders.ts';
import { commandPath } from '../../platform/package.ts';
import { allProcesses, ancestors, commandLineOf, hasProcFolder } from '../../platform/process-table.ts';
import { excerpt } from '../../platform/words.ts';
import type { Team } from '../../protocols/pairing/teams.ts';
import { worktreeOf } from '../../protocols/pairing/worktree.ts';

/**
 * Programs that the team's agents started, and that outlived their parents, as `nohup` makes them do. Only
 * their variables say whose they are, and one may be the user's editor, so they are named and not ended.
 */
export function leftBehind(team: Team): string[] {
  if (!hasProcFolder()) return [];
  const folder = worktreeOf(team);
  const own = new Set([...ancestors()].map(({ pid }) => pid));
  const isTheirs = (pid: number): boolean =>
    readFileSync(`/proc/${pid}/environ`, 'utf8').split('\0').includes(`POPCORN_TEAM=${team.team}`) &&
    isInside(folder, readlinkSync(`/proc/${pid}/cwd`));
  return allProcesses()
    .filter(({ pid }) => pid !== process.pid && !own.has(pid) && attempt(() => isTheirs(pid)))
    .map(({ pid }) => ({ pid, line: commandLineOf(pid) }))
    .filter(({ line }) => line !== '' && !line.includes(commandPath()))
    .map(({ pid, line }) => `${excerpt(line, 60)} (process ${pid})`);
}
