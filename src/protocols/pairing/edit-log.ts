import { homeOf } from '../../files/home.ts';
import type { Place } from '../../files/reading/load.ts';
import { teamFolder } from '../../platform/project.ts';
import { activeTeam } from './teams.ts';

/** Where edits are logged. The log in the sessions folder is the active team's, as the reference hooks have it. */
export function editLogPath(place: Place): string {
  const { root, team } = place;
  const isReplaced = team !== null && (activeTeam(root) ?? team) !== team;
  return `${isReplaced ? teamFolder(team) : homeOf(place)}/context-store.log`;
}
