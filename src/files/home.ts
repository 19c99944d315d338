import { SESSIONS_FOLDER, teamFolder } from '../platform/project.ts';
import { exists } from './read.ts';

// Teams that work at the same time may give their agents the same names. So a team on a branch of its
// own, or beside another, keeps its edit log and its agents' files in its own folder. That folder is its
// home, and for every other team, and for agents in none, the home is the sessions folder.

/** A project's root, and the team whose files are meant. */
interface Place {
  readonly root: string;
  readonly team: string | null;
}

const AGENTS = '.console';

/** How the pattern of a file in `agentsFolder` starts. */
export const AGENTS_PATTERN = `{home}/${AGENTS}`;

/** A team that has this folder is its own home. */
export function separateFolder(team: string): string {
  return `${teamFolder(team)}/${AGENTS}`;
}

export function homeOf({ root, team }: Place): string {
  return team !== null && exists(root, separateFolder(team)) ? teamFolder(team) : SESSIONS_FOLDER;
}

export function isSeparate(place: Place): boolean {
  return homeOf(place) !== SESSIONS_FOLDER;
}

/** Holds what is kept for each agent by its name: its inbox, presence, identity, wakes and usage. */
export function agentsFolder(place: Place): string {
  return `${homeOf(place)}/${AGENTS}`;
}
