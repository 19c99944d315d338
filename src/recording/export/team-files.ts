import { LiveProject } from '../../board/live.ts';
import type { FileChange } from '../../files/reading/change.ts';
import type { Thresholds } from '../../platform/config.ts';
import { MB } from '../../platform/limits.ts';
import { journalText } from '../../protocols/code/operations/store.ts';
import { requestsIn, unsavedRecords } from '../../protocols/code/operations/unsaved.ts';
import { journalPath } from '../../protocols/code/places.ts';
import type { Team } from '../../protocols/pairing/teams.ts';
import { Recording } from '../recording.ts';

/** About 100,000 edits. The console reads far fewer. */
const EDIT_LOG_BYTES = 12 * MB;

/** A team's files as they are now, as a recording of one instant, so that it is masked and reviewed as any other. */
export async function recordInstant({ root, team }: Team, thresholds: Thresholds): Promise<Recording> {
  const batches: (readonly FileChange[])[] = [];
  const live = new LiveProject({ root, team, thresholds, tailBytes: EDIT_LOG_BYTES }, (changes) =>
    batches.push(changes),
  );
  const requests = requestsIn({ root, team });
  live.refresh();
  const unsaved = await unsavedRecords(root, live.files, requests);
  if (unsaved.length > 0) {
    batches.push([
      { op: 'append', path: journalPath(team), at: Date.now(), text: `\n${journalText(unsaved)}` },
    ]);
  }
  const empty = new Recording(team, { startedAt: Date.now(), label: null });
  return empty.withChanges(batches.flat().map((change) => ({ ...change, t: 0 })));
}
