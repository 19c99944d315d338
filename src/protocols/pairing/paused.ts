import { exists } from '../../files/read.ts';
import { teamFolder } from '../../platform/project.ts';
import type { Team } from './teams.ts';

export const PAUSED_MARKER = '.paused';

/** For hooks, which ask without reading the session. */
export function isPaused({ root, team }: Team): boolean {
  const folder = teamFolder(team);
  return exists(root, `${folder}/${PAUSED_MARKER}`) && !exists(root, `${folder}/.closed.json`);
}
