import * as z from 'zod/mini';
import { attempt } from '../../../platform/errors.ts';
import { teamFolder } from '../../../platform/project.ts';
import { parseJson } from '../../../platform/validate.ts';
import { readText } from '../../../files/read.ts';
import { verificationSchema, type Verification } from '../formats/json.ts';
import type { Team } from '../teams.ts';
import { changesSince } from './code.ts';
import { hasVerification, readRecord } from './record.ts';
import { treeIn } from './tree.ts';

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
  const { command, last, folder, code, products } = record;
  const tree = looksAtCode && last?.failure === null ? treeIn(folder, code.checkouts) : null;
  const changed = tree ? changesSince(folder, code, tree) : [];
  // Checks run before the commit that approval makes. While the code is the same, they vouch for that commit.
  const [checkouts, paths] =
    tree && changed.length === 0
      ? [tree.checkouts, [...tree.suspects.keys()]]
      : [code.checkouts, code.files.map(({ path }) => path)];
  const hash = checkouts.find(({ path }) => path === '')?.head;
  const uncommitted = paths.filter((path) => !products.includes(path)).slice(0, MAX_NAMED);
  return {
    command,
    last,
    changed: changed.slice(0, MAX_NAMED),
    ...(hash && { commit: { hash, uncommitted } }),
  };
}
