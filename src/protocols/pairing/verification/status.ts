import { statSync } from 'node:fs';
import { join } from 'node:path';
import { attempt } from '../../../platform/errors.ts';
import { teamFolder } from '../../../platform/project.ts';
import { exists } from '../../../files/read.ts';
import type { Verification } from '../formats/json.ts';
import type { Team } from '../teams.ts';
import { codeIn, differences } from './code.ts';
import { hasVerification, MARKER, readRecord } from './record.ts';

const MOST_NAMED = 20;

/** The team's verification, and whether its last pass still holds for the code as it is now. */
export function verificationOf(team: Team): Verification | null {
  if (!hasVerification(team)) return null;
  const record = readRecord(team);
  if (record === null) return { command: null, last: null, changed: [] };
  const { command, last, folder, code } = record;
  // What happens to the code after the close is no longer the team's doing.
  const isAsked = last?.failure === null && !exists(team.root, `${teamFolder(team.team)}/.closed.json`);
  const changed = isAsked ? differences(code, codeIn(folder, code)) : [];
  return { command, last, changed: changed.slice(0, MOST_NAMED) };
}

/** A console spends at most one part in this many of its time on looking at the code. */
const REST_FOR_EACH_LOOK = 1000;

let watched: { about: string; until: number; verification: Verification | null } | undefined;

/** The same for a process that keeps watching. It looks again at once after a run, and otherwise now and then. */
export function watchedVerification(team: Team): Verification | null {
  const marker = join(team.root, teamFolder(team.team), MARKER);
  const about = `${marker} ${attempt(() => statSync(marker, { throwIfNoEntry: false })?.mtimeMs) ?? ''}`;
  const start = Date.now();
  if (watched?.about !== about || start >= watched.until) {
    const verification = verificationOf(team);
    watched = { about, verification, until: start + (Date.now() - start) * REST_FOR_EACH_LOOK };
  }
  return watched.verification;
}
