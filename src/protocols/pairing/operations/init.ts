import { attempt, Refusal, UserError } from '../../../platform/errors.ts';
import type { Undo } from '../../../files/append.ts';
import type { Batch } from '../../../files/batch.ts';
import { confined } from '../../../files/confine.ts';
import { exists, readText } from '../../../files/read.ts';
import { makeFolders } from '../../../files/staging.ts';
import { WriteRefusal } from '../../../files/write-failure.ts';
import { SESSIONS_FOLDER, teamFolder } from '../../../platform/project.ts';
import { checkAgent, checkName, LEAD, sameAgent } from '../../names.ts';
import { ACTIVE_TEAM } from '../files.ts';
import type { Mode } from '../session.ts';
import { hasVerification, keepRecord } from '../verification/record.ts';
import { isRemoved } from '../rules/declared.ts';
import { writeGoal } from './goal.ts';
import { checkMode } from './lifecycle.ts';
import { changeTeam, type TeamWrite } from './team-write.ts';
import { wrapperText } from './wrapper.ts';
import { isSeparate, separateFolder } from '../../../files/home.ts';
import { isFolder } from '../../../platform/folders.ts';
import { activeTeam, isClosed, type Team } from '../teams.ts';
import { keepWorktree, worktreeOf } from '../worktree.ts';
import { noteProject } from '../../projects.ts';

/** These would be read as the folders of a session with no team. */
const RESERVED = ['tasks', 'agent-state'];

/** The sessions folder ignores itself, which needs no change to any file that git tracks. */
export function hideFromGit(batch: Batch): void {
  const path = `${SESSIONS_FOLDER}/.gitignore`;
  if (!exists(batch.root, path)) batch.replace(path, '*\n');
}

/** The team's lock lies in its folder, so that is made first, and removed again when `action` fails. */
async function withFolder<Result>(
  root: string,
  folder: string,
  action: () => Promise<Result>,
): Promise<Result> {
  const undos: Undo[] = [];
  try {
    makeFolders(confined(root, folder), undos);
    return await action();
  } catch (error) {
    for (const undo of undos.toReversed()) attempt(undo);
    throw error instanceof UserError ? error : new WriteRefusal(folder, root, error);
  }
}

export interface NewTeam {
  readonly name: string;
  readonly mode?: string;
  readonly agents?: readonly string[];
  readonly goal?: string;
  /** Where a new team works, if not in the project's own folder. */
  readonly worktree?: string;
  /** That worktree was made for it. */
  readonly hasOwnBranch?: boolean;
}

/** Gives a new team its worktree, and a home of its own unless the project's is free. True if it got one. */
function settleIn(batch: Batch, team: Team, { worktree = team.root, hasOwnBranch }: NewTeam): boolean {
  const { root } = team;
  // A team of this name that was deleted may have left its records in the state folder.
  if (hasVerification(team)) keepRecord(batch, team, null);
  if (worktree !== root || worktreeOf(team) !== root) keepWorktree(batch, team, worktree, hasOwnBranch);
  const active = activeElsewhere(team, worktree);
  if (!hasOwnBranch && (active === null || isSeparate(active))) return false;
  batch.replace(`${separateFolder(team.team)}/.gitignore`, '*\n');
  return true;
}

/** The active team, if it is another one that is open in another worktree. */
function activeElsewhere({ root, team }: Team, worktree: string): Team | null {
  const active = { root, team: activeTeam(root) ?? team };
  if (active.team === team || isClosed(active)) return null;
  const folder = worktreeOf(active);
  return folder !== worktree && isFolder(folder) ? active : null;
}

/**
 * Starts a team, or takes up one that exists. It adds what is missing and truncates nothing.
 * The team becomes the active one, unless it works beside that.
 */
export async function initTeam(root: string, request: NewTeam): Promise<{ isNew: boolean; mode: Mode }> {
  const team = checkName(request.name, 'team name');
  if (RESERVED.includes(team)) throw new Refusal(`A team cannot be named ${team}. Choose another name.`);
  const mode = request.mode === undefined ? null : checkMode(request.mode);
  const typed = request.agents?.map(checkAgent) ?? [];
  const agents = typed.filter((name, index) => typed.findIndex((other) => sameAgent(other, name)) === index);
  const isNew = !exists(root, teamFolder(team));
  const fill = (write: TeamWrite): { isNew: boolean; mode: Mode } => {
    const { batch, session } = write;
    const lacks = (name: string): boolean => !exists(root, write.path(name));
    if (lacks('LOG.md')) batch.append(write.path('LOG.md'), '# Popcorn XP Log\n');
    if (lacks('ADVICE.md')) batch.append(write.path('ADVICE.md'), '# Advice\n');
    if (mode !== null || lacks('.runtime-mode')) {
      batch.replace(write.path('.runtime-mode'), `${mode ?? 'subagent'}\n`);
    }
    const wrapper = attempt(() => readText(root, write.path('session'))) ?? '';
    // Prose in its place is somebody's text, which doctor --fix saves before replacing it.
    if (wrapper === '' || wrapper.startsWith('#!')) {
      batch.replace(write.path('session'), wrapperText(team), 0o755);
    }
    for (const agent of agents.filter(
      (name) => !session.teammate(name) || isRemoved(session.teammate(name)?.declared),
    )) {
      write.setState(agent, { phase: 'bench', next_action: 'Waiting for a first task' });
    }
    if (request.goal !== undefined) writeGoal(write, request.goal, session.goal?.background ?? '');
    hideFromGit(batch);
    const own = { root, team };
    const hasOwnHome = isNew ? settleIn(batch, own, request) : isSeparate(own);
    const worktree = isNew ? (request.worktree ?? root) : worktreeOf(own);
    if (!hasOwnHome || activeElsewhere(own, worktree) === null) batch.replace(ACTIVE_TEAM, `${team}\n`);
    if (isNew) write.event('team_init', { mode: mode ?? 'subagent', agents });
    return { isNew, mode: mode ?? session.mode };
  };
  const started = await withFolder(root, teamFolder(team), () =>
    changeTeam({ root, team, by: LEAD }, {}, fill),
  );
  // For `popcorn teams`. A lead in a sandbox cannot write there, and can do without.
  attempt(() => noteProject(root));
  return started;
}
