import { statSync } from 'node:fs';
import { join } from 'node:path';
import { attempt } from '../../platform/errors.ts';
import { teamFolder } from '../../platform/project.ts';
import type { Place } from '../../files/reading/load.ts';
import { COMMAND_PATH, UNCOMMITTED_PATH, VERIFICATION_PATH } from './files.ts';
import { sessionCommand } from './operations/wrapper.ts';
import type { Team } from './teams.ts';
import { stillUncommitted, UNCOMMITTED_MARKER } from './uncommitted.ts';
import { MARKER } from './verification/record.ts';
import { verificationOf } from './verification/status.ts';
import { OVERLAPS_PATH, overlapsOf } from './overlaps.ts';

/** A console spends at most one part in this many of its time on each of these looks at the code. */
const REST_FOR_EACH_LOOK = 1000;

/** Looks again at once when the team's `marker` has been written, and otherwise only now and then. */
function sparingly(marker: string, look: (team: Team) => unknown): (team: Team) => string {
  let last: { about: string; until: number; json: string } | undefined;
  return (team) => {
    const path = join(team.root, teamFolder(team.team), marker);
    const about = `${path} ${attempt(() => statSync(path, { throwIfNoEntry: false })?.mtimeMs) ?? ''}`;
    const start = Date.now();
    if (last?.about !== about || start >= last.until) {
      const json = JSON.stringify(look(team));
      last = { about, json, until: start + (Date.now() - start) * REST_FOR_EACH_LOOK };
    }
    return last.json;
  };
}

const verification = sparingly(MARKER, verificationOf);
// Another team's work moves no marker of ours.
const overlaps = sparingly('.closed.json', overlapsOf);
const uncommitted = sparingly(UNCOMMITTED_MARKER, stillUncommitted);

/** The virtual files of `OUTSIDE_KINDS`, for a board that asks again and again. */
export function pairingVirtualFiles({ root, team }: Place, looksAtCode = true): Record<string, string> {
  if (team === null)
    return {
      [COMMAND_PATH]: '',
      [VERIFICATION_PATH]: 'null',
      [UNCOMMITTED_PATH]: 'null',
      [OVERLAPS_PATH]: '[]',
    };
  return {
    [COMMAND_PATH]: sessionCommand({ root, team }),
    [VERIFICATION_PATH]: looksAtCode
      ? verification({ root, team })
      : JSON.stringify(verificationOf({ root, team }, false)),
    [UNCOMMITTED_PATH]: uncommitted({ root, team }),
    [OVERLAPS_PATH]: overlaps({ root, team }),
  };
}
