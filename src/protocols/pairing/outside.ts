import { join } from 'node:path';
import { teamFolder } from '../../platform/project.ts';
import { shellWord } from '../../platform/words.ts';
import type { Place } from '../../files/reading/load.ts';
import { COMMAND_PATH, VERIFICATION_PATH } from './files.ts';
import type { Team } from './teams.ts';
import { watchedVerification } from './verification/status.ts';

export function sessionCommand({ root, team }: Team): string {
  return shellWord(join(root, teamFolder(team), 'session'));
}

/** The virtual files of `OUTSIDE_KINDS`, for a board that asks again and again. */
export function pairingVirtualFiles({ root, team }: Place): Record<string, string> {
  return {
    [COMMAND_PATH]: team === null ? '' : sessionCommand({ root, team }),
    [VERIFICATION_PATH]: JSON.stringify(team === null ? null : watchedVerification({ root, team })),
  };
}
