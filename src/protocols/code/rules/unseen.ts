import { groupBy } from '../../../platform/lists.ts';
import { memo } from '../../../platform/memo.ts';
import { sameAgent } from '../../names.ts';
import { diffOfFile, diffOfFiles, diffOfSnapshots, isIgnored, type Diff } from '../diff.ts';
import { versionAt, type CodeJournal, type Snapshot } from '../formats/journal.ts';
import type { ShownRecord } from '../formats/records.ts';
import { ORDINARY_MODE, type Version } from '../version.ts';

type ShownFile = ShownRecord['files'][number];

const shownByTask = memo((shown: readonly ShownRecord[]) => groupBy(shown, ({ task }) => task));

function versionShown(journal: CodeJournal, { path, snapshot, lacks }: ShownFile): Version | null {
  const whole = versionAt(journal, path, snapshot) ?? null;
  if (lacks === undefined) return whole;
  return { hash: 'part', mode: whole?.mode ?? ORDINARY_MODE, omitted: null, base: whole, edits: lacks };
}

/** What `agent` has not been shown of a task whose changes are in `snapshots`. */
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
  const neverShown = diffOfSnapshots(journal, snapshots).files.filter(({ path }) => !lastShown.has(path));
  const changedSince = [...lastShown].flatMap(([path, shown]) => {
    if (isIgnored(journal, path)) return [];
    return diffOfFile(path, versionShown(journal, shown), versionAt(journal, path, end) ?? null) ?? [];
  });
  return diffOfFiles([...neverShown, ...changedSince]);
}
