import { compareText } from '../../platform/lists.ts';
import { memo } from '../../platform/memo.ts';
import { count } from '../../platform/words.ts';
import type { CodeJournal, FileStep, Snapshot } from './formats/journal.ts';
import type { Omission } from './formats/records.ts';
import { carriedEdits, editsBetween, splitLines, type LineEdit } from './lines.ts';
import { renamesAmong } from './renames.ts';
import { isSameContent, linesOfVersion, madeUpVersion, type Version } from './version.ts';

/** Lines added and removed. */
export interface Size {
  readonly added: number;
  readonly removed: number;
}

export interface FileDiff extends Size {
  readonly path: string;
  /** Its path before, if it was renamed. */
  readonly from?: string;
  readonly before: Version | null;
  readonly after: Version | null;
  /** Why its lines cannot be shown. */
  readonly omitted: Omission | null;
  readonly edits: readonly LineEdit[];
}

export interface Diff extends Size {
  /** In order of path. */
  readonly files: readonly FileDiff[];
}

function compare(path: string, before: Version | null, after: Version | null): FileDiff {
  const omitted = after?.omitted ?? before?.omitted ?? null;
  let edits: readonly LineEdit[] = [];
  if (omitted === null) {
    edits =
      after?.base === before ? after.edits : editsBetween(linesOfVersion(before), linesOfVersion(after));
  }
  const added = edits.reduce((sum, [, , text]) => sum + splitLines(text).length, 0);
  const removed = edits.reduce((sum, [, gone]) => sum + gone, 0);
  return { path, before, after, omitted, edits, added, removed };
}

/** A task's files are compared again whenever one of them changes, so each pair of versions is remembered. */
const compared = new WeakMap<Version, FileDiff[]>();

/** Null when the two are the same. */
export function diffOfFile(path: string, before: Version | null, after: Version | null): FileDiff | null {
  const key = after ?? before;
  if (key === null || isSameContent(before, after)) return null;
  const earlier = compared.get(key) ?? [];
  const known = earlier.find((each) => each.before === before && each.after === after);
  const diff = known ?? compare(path, before, after);
  if (!known) compared.set(key, [diff, ...earlier.slice(0, 3)]);
  const isSameText =
    before?.hash === '' && before.mode === after?.mode && !diff.omitted && diff.edits.length === 0;
  return isSameText ? null : diff;
}

function withRenames(files: readonly FileDiff[]): FileDiff[] {
  const renames = renamesAmong(files);
  const sources = new Set(renames.values());
  return files
    .filter((file) => !sources.has(file))
    .map((file) => {
      const old = renames.get(file);
      if (!old) return file;
      const unchanged = { ...file, before: old.before, omitted: null, edits: [], added: 0, removed: 0 };
      return { ...(diffOfFile(file.path, old.before, file.after) ?? unchanged), from: old.path };
    });
}

/** Every path that it touches, the old ones of renamed files too. */
export function pathsOf({ files }: Pick<Diff, 'files'>): string[] {
  return files.flatMap(({ path, from }) => (from === undefined ? [path] : [from, path]));
}

export function diffOfFiles(unpaired: readonly FileDiff[]): Diff {
  const files = withRenames(unpaired);
  return {
    files: files.toSorted((a, b) => compareText(a.path, b.path)),
    added: files.reduce((sum, { added }) => sum + added, 0),
    removed: files.reduce((sum, { removed }) => sum + removed, 0),
  };
}

/** A file that has come to be ignored is never shown, not even as it was before that. */
export function isIgnored(journal: CodeJournal, path: string): boolean {
  return journal.latest.get(path)?.after?.omitted === 'ignored';
}

const carried = memo((step: FileStep, version: Version): Version => {
  const theirs = diffOfFile(step.path, step.before, step.after);
  const ours = diffOfFile(step.path, step.before, version);
  if (!theirs || !ours || theirs.omitted || ours.omitted) return version;
  return madeUpVersion(version, carriedEdits(theirs.edits, ours.edits));
});

/** An earlier version of a file with what others changed in `step`, so that a diff from it leaves that out. */
export function carriedOver(version: Version | null, step: FileStep): Version | null {
  if (isSameContent(version, step.before)) return step.after;
  return version && carried(step, version);
}

/** What the team changed in these snapshots, file by file and with no renames yet. */
export function fileDiffsOf(journal: CodeJournal, snapshots: readonly Snapshot[]): FileDiff[] {
  const ends = new Map<string, { before: Version | null; after: Version | null }>();
  for (const step of snapshots.flatMap(({ steps }) => steps)) {
    const { before } = ends.get(step.path) ?? step;
    // A file that had no room is kept again later, unchanged.
    const isCarried =
      step.isIncoming || (step.before?.omitted === 'no_room' && isSameContent(step.before, step.after));
    ends.set(step.path, { before: isCarried ? carriedOver(before, step) : before, after: step.after });
  }
  return [...ends].flatMap(([path, { before, after }]) =>
    isIgnored(journal, path) ? [] : (diffOfFile(path, before, after) ?? []),
  );
}

/** The same, taken together. */
export function diffOfSnapshots(journal: CodeJournal, snapshots: readonly Snapshot[]): Diff {
  return diffOfFiles(fileDiffsOf(journal, snapshots));
}

/** What changed after the snapshot `from`, up to and with `to`. */
export function diffBetween(journal: CodeJournal, from: number, to: number): Diff {
  return diffOfSnapshots(journal, journal.snapshots.slice(from + 1, to + 1));
}

export function linesChanged({ added, removed }: Size): number {
  return added + removed;
}

/** `+18 −4`. */
export function sizeText({ added, removed }: Size): string {
  return `+${added} −${removed}`;
}

/** `+18 −4 in 2 files`. */
export function changeSummary(diff: Diff): string {
  return diff.files.length === 0 ? 'no change' : `${sizeText(diff)} in ${count(diff.files.length, 'file')}`;
}
