import { groupBy } from '../../../platform/lists.ts';
import { memo } from '../../../platform/memo.ts';
import { sameAgent } from '../../names.ts';
import {
  carriedOver,
  diffOfFile,
  diffOfFiles,
  fileDiffsOf,
  isIgnored,
  type Diff,
  type FileDiff,
} from '../diff.ts';
import { versionAt, type CodeJournal, type Snapshot } from '../formats/journal.ts';
import type { ShownRecord } from '../formats/records.ts';
import { CODE_LIMITS } from '../limits.ts';
import { isSameContent, madeUpVersion, type Version } from '../version.ts';

type ShownFile = ShownRecord['files'][number];

const shownByTask = memo((shown: readonly ShownRecord[]) => groupBy(shown, ({ task }) => task));

/** With what others have changed since, which is not for the navigator to review. */
function versionShown(
  journal: CodeJournal,
  shown: ShownFile,
  snapshots: readonly Snapshot[],
): Version | null {
  const { path, snapshot, lacks } = shown;
  const whole = versionAt(journal, path, snapshot) ?? null;
  return snapshots
    .filter(({ number }) => number > snapshot)
    .flatMap(({ steps }) => steps.filter((step) => step.isIncoming && step.path === path))
    .reduce(carriedOver, lacks === undefined ? whole : madeUpVersion(whole, lacks));
}

/** What `agent` has not been shown, or told of, in a task whose changes are in `snapshots`. */
export function unseenDiff(
  journal: CodeJournal,
  task: string,
  snapshots: readonly Snapshot[],
  agent: string | null,
): Diff {
  const records = shownByTask(journal.shown).get(task) ?? [];
  const own = records.filter((record) => sameAgent(record.agent, agent));
  const lastShown = new Map(own.flatMap(({ files }) => files.map((file) => [file.path, file])));
  const end = snapshots.at(-1)?.number ?? 0;
  const unseen = new Map(fileDiffsOf(journal, snapshots).map((file) => [file.path, file]));
  for (const [path, shown] of lastShown) {
    const [then, now] = [versionShown(journal, shown, snapshots), versionAt(journal, path, end) ?? null];
    // What was only named is shown whole once it can be.
    const wasOnlyNamed = then?.omitted && !(now?.omitted && isSameContent(then, now));
    if (wasOnlyNamed && now !== null) continue;
    const since = isIgnored(journal, path) ? null : diffOfFile(path, then, now);
    if (since) unseen.set(path, since);
    else unseen.delete(path);
  }
  return diffOfFiles([...unseen.values()]);
}

const TOO_LONG = new RegExp(`^[^\\n]{${CODE_LIMITS.lineLength}}[^\\n]`, 'm');

/** Whether no look can show all that is new in it. To name a deletion or a mere rename is to show it. */
export function cannotBeShown({ before, after, omitted, edits }: FileDiff): boolean {
  if (after === null || before?.hash === after.hash) return false;
  return (
    omitted !== null ||
    edits.some(([, , text]) => text.length > CODE_LIMITS.lineLength && TOO_LONG.test(text))
  );
}
