import { existsSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { attempt } from '../../platform/errors.ts';
import { teamFolder } from '../../platform/project.ts';
import type { Place } from '../../files/reading/load.ts';
import { COMMAND_PATH, UNCOMMITTED_PATH, VERIFICATION_PATH } from './files.ts';
import { sessionCommand } from './operations/wrapper.ts';
import type { Team } from './teams.ts';
import { stillUncommitted, UNCOMMITTED_MARKER } from './uncommitted.ts';
import { MARKER, recordFile } from './verification/record.ts';
import { verificationOf } from './verification/status.ts';
import { OVERLAPS_PATH, overlapsOf } from './overlaps.ts';

/** A console spends at most one part in this many of its time on each of these looks at the code. */
const REST_FOR_EACH_LOOK = 1000;

const inTeam =
  (name: string) =>
  ({ root, team }: Team): string =>
    join(root, teamFolder(team), name);

/** Looks again at once when the file at `pathOf` has been written, and otherwise only now and then. */
function sparingly(pathOf: (team: Team) => string, look: (team: Team) => unknown): (team: Team) => string {
  let last: { about: string; until: number; json: string } | undefined;
  return (team) => {
    const path = pathOf(team);
    const about = `${path} ${attempt(() => statSync(path, { throwIfNoEntry: false })?.mtimeMs) ?? ''}`;
    const start = Date.now();
    if (last?.about !== about || start >= last.until) {
      const json = JSON.stringify(look(team));
      last = { about, json, until: start + (Date.now() - start) * REST_FOR_EACH_LOOK };
    }
    return last.json;
  };
}

// The marker is written before the record, and a look in between would be kept.
const verification = sparingly(
  (team) => (existsSync(recordFile(team)) ? recordFile(team) : inTeam(MARKER)(team)),
  verificationOf,
);
// Another team's work moves no marker of ours.
const overlaps = sparingly(inTeam('.closed.json'), overlapsOf);
const uncommitted = sparingly(inTeam(UNCOMMITTED_MARKER), stillUncommitted);

/** The virtual files of `OUTSIDE_KINDS`, for a board that asks again and again. */
export function pairingVirtualFiles({ root, team }: Place, looksAtCode = true): Record<string, string> {
  if (team === null) {
    return {
      [COMMAND_PATH]: '',
      [VERIFICATION_PATH]: 'null',
      [UNCOMMITTED_PATH]: 'null',
      [OVERLAPS_PATH]: '[]',
    };
  }
  return {
    [COMMAND_PATH]: sessionCommand({ root, team }),
    [VERIFICATION_PATH]: looksAtCode
      ? verification({ root, team })
      : JSON.stringify(verificationOf({ root, team }, false)),
    [UNCOMMITTED_PATH]: uncommitted({ root, team }),
    [OVERLAPS_PATH]: overlaps({ root, team }),
  };
}
