import type { Files } from '../files/reading/files.ts';
import { memo } from '../platform/memo.ts';
import { mailOf } from '../protocols/mail/mail.ts';
import { claimsOf } from '../protocols/mail/claims.ts';
import { writeSetHolds } from '../protocols/pairing/report.ts';
import { sessionOf, type Session } from '../protocols/pairing/session.ts';
import type { Hold } from '../protocols/holds/hold.ts';
import { holdName, registryOf, type Registry } from '../protocols/holds/registry.ts';

/** The one model of holds: reservations, mailbox claims and drivers' write sets. */
export function allHolds(
  { holds, ended }: Pick<Registry, 'holds' | 'ended'>,
  claims: readonly Hold[],
  writeSets: readonly Hold[],
): Hold[] {
  return [...holds, ...[...claims, ...writeSets].filter((hold) => !ended.has(holdName(hold)))];
}

/** A session changes with every edit, and its write sets seldom do. This keeps them one value meanwhile. */
const parsedOnce = memo((json: string) => JSON.parse(json) as Hold[]);

function writeSetsOf(session: Session | null): readonly Hold[] {
  return parsedOnce(JSON.stringify(session ? writeSetHolds(session) : []));
}

const latest = memo(allHolds);

export const holdsOf = memo((files: Files): readonly Hold[] =>
  latest(registryOf(files), claimsOf(mailOf(files)).claims, writeSetsOf(sessionOf(files))),
);
