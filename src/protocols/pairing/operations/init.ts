import { mkdirSync } from 'node:fs';
import { attempt, causeOf, Refusal, UserError } from '../../../platform/errors.ts';
import type { Batch } from '../../../files/batch.ts';
import { confined } from '../../../files/confine.ts';
import { exists, readText } from '../../../files/read.ts';
import { unique } from '../../../platform/lists.ts';
import { SESSIONS_FOLDER, teamFolder } from '../../../platform/project.ts';
import { linesOf } from '../../../platform/words.ts';
import { checkAgent, checkName, LEAD } from '../../names.ts';
import { ACTIVE_TEAM, FILES } from '../files.ts';
import { textsUnder } from '../formats/notes.ts';
import type { Mode } from '../session.ts';
import { listTeams } from '../teams.ts';
import { writeGoal } from './goal.ts';
import { checkMode } from './lifecycle.ts';
import { changeTeam } from './team-write.ts';
import { wrapperText } from './wrapper.ts';

/** These would be read as the folders of a session with no team. */
const RESERVED = ['tasks', 'agent-state'];

/** The sessions folder ignores itself, which needs no change to any file that git tracks. */
export function hideFromGit(batch: Batch): void {
  const path = `${SESSIONS_FOLDER}/.gitignore`;
  if (!exists(batch.root, path)) batch.replace(path, '*\n');
}

export interface NewTeam {
  readonly name: string;
  readonly mode?: string;
  readonly agents?: readonly string[];
  readonly goal?: string;
}

/** Starts a team, or takes up one that exists, and makes it the active one. It adds what is missing and truncates nothing. */
export async function initTeam(root: string, request: NewTeam): Promise<{ isNew: boolean; mode: Mode }> {
  const team = checkName(request.name, 'team name');
  if (RESERVED.includes(team)) throw new Refusal(`A team cannot be named ${team}. Choose another name.`);
  const mode = request.mode === undefined ? null : checkMode(request.mode);
  const agents = unique(request.agents?.map(checkAgent) ?? []);
  const isNew = !exists(root, teamFolder(team));
  try {
    mkdirSync(confined(root, teamFolder(team)), { recursive: true });
  } catch (error) {
    throw error instanceof UserError
      ? error
      : new Refusal(`Cannot make ${teamFolder(team)}: ${causeOf(error)}.`);
  }
  return changeTeam({ root, team, by: LEAD }, { reads: [FILES.states, FILES.goal] }, (write) => {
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
    for (const agent of agents.filter((name) => !session.teammate(name))) {
      write.setState(agent, { phase: 'bench', next_action: 'Waiting for a first task' });
    }
    if (request.goal !== undefined) writeGoal(write, request.goal, session.goal?.background ?? '');
    hideFromGit(batch);
    batch.replace(ACTIVE_TEAM, `${team}\n`);
    if (isNew) write.event('team_init', { mode: mode ?? 'subagent', agents });
    return { isNew, mode: mode ?? session.mode };
  });
}

/** What earlier retros in this project recommended. */
export function earlierRecommendations(root: string): string[] {
  const paths = unique([SESSIONS_FOLDER, ...listTeams(root).map(({ name }) => teamFolder(name))]).map(
    (folder) => `${folder}/RETRO.md`,
  );
  const sections = paths.flatMap((path) =>
    textsUnder(attempt(() => readText(root, path)) ?? '', /^\W*recommendations?\b/i),
  );
  return unique(sections.flatMap(linesOf).map((line) => line.replace(/^\s*[-*+]\s*/, '').trim())).filter(
    (line) => line !== '' && !/^(\{.*\}|<!--.*-->)$/.test(line),
  );
}
