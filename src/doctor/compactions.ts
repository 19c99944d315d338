import { agentName } from '../protocols/names.ts';
import { FILES } from '../protocols/pairing/files.ts';
import type { Session } from '../protocols/pairing/session.ts';
import { filesOf } from '../files/reading/files.ts';
import { MINUTE } from '../platform/time.ts';
import type { Finding } from './finding.ts';

const LONGEST_COMPACTION = 15 * MINUTE;

/** A client that ends while it compacts leaves a marker, which fails close-check for good. */
export function endlessCompactions(session: Session): Finding[] {
  return filesOf(session.files, FILES.compactPending)
    .filter(
      ({ key, at }) =>
        Date.now() - at > LONGEST_COMPACTION || session.teammate(agentName(key))?.phase === 'shutdown',
    )
    .map(({ path }) => ({
      fault: `${path} marks a compaction that never ended`,
      cure: 'remove the marker',
      replaces: [path],
      repair: ({ batch }) => batch.remove(path),
    }));
}
