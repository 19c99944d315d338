import * as z from 'zod/mini';
import { attempt } from '../../../platform/errors.ts';
import { teamFolder } from '../../../platform/project.ts';
import { parseJson } from '../../../platform/validate.ts';
import { readText } from '../../../files/read.ts';
import { verificationSchema, type Verification } from '../formats/json.ts';
import type { Team } from '../teams.ts';
import { changesSince } from './code.ts';
import { hasVerification, readRecord } from './record.ts';

const MAX_NAMED = 20;

/** The team's verification, and whether its last pass still holds for the code as it is now. */
export function verificationOf(team: Team, looksAtCode = true): Verification | null {
  if (!hasVerification(team)) return null;
  // What happens to the code after the close is no longer the team's doing.
  const closed = attempt(() => readText(team.root, `${teamFolder(team.team)}/.closed.json`));
  const atClose = closed ? parseJson(closed, z.object({ verification: verificationSchema })).value : null;
  if (atClose) return atClose.verification;
  const record = readRecord(team);
  if (record === null) return { command: null, last: null, changed: [] };
  const { command, last, folder, code } = record;
  const changed = looksAtCode && last?.failure === null ? changesSince(folder, code) : [];
  return { command, last, changed: changed.slice(0, MAX_NAMED) };
}
