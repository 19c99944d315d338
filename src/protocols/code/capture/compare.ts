import { SUBMODULE_MODE, type GitEntry, type TreeDiff } from '../../../platform/git-status.ts';
import { isPresent } from '../../../platform/lists.ts';
import type { CodeJournal } from '../formats/journal.ts';
import type { FileRecord } from '../formats/records.ts';
import { CODE_LIMITS } from '../limits.ts';
import { carriedEdits, editsBetween, splitLines, withEdits } from '../lines.ts';
import { isSameContent, isWithheld, linesOfVersion, type Version } from '../version.ts';
import type { Room } from './bulk.ts';
import {
  changedAt,
  contentOf,
  contentRecord,
  filteredContent,
  omittedContent,
  readContent,
  submoduleContent,
  textContent,
  whyWithheld,
  withheld,
  type Content,
  type Handling,
} from './content.ts';
import type { Listing, Repository } from './repository.ts';

export interface FoundChange {
  readonly record: FileRecord;
  readonly changedAt: number;
}

/** The project's repository or a submodule, since the last snapshot. Its paths lack `prefix`, and the journal's have it. */
export interface Checkout {
  readonly repository: Repository;
  readonly prefix: string;
  readonly listing: Listing;
  /** From the commit of the last snapshot to the present one. */
  readonly committed: TreeDiff;
  readonly incoming: TreeDiff;
  /** Submodules and folded folders, which are not read as files. */
  readonly folders: ReadonlyMap<string, Content>;
  /** Kept even when unchanged. */
  readonly wanted: ReadonlySet<string>;
}

interface Candidate {
  readonly path: string;
  /** Undefined for a file that was never kept. */
  readonly known: Version | null | undefined;
  readonly now: Content | null;
  readonly handling: Handling;
}

const isSameEntry = (a: GitEntry | null, b: GitEntry | null): boolean =>
  a?.id === b?.id && a?.mode === b?.mode;
const linesOf = (content: Content | null): string[] => splitLines(content?.text ?? '');

function contentOfVersion(version: Version | null): Content | null {
  return version && { ...version, text: linesOfVersion(version).join('') };
}

/** Whether others' commits are all that happened to a committed file. */
export function isOnlyIncoming({ committed, incoming, listing }: Checkout, path: string): boolean {
  const [all, theirs] = [committed.get(path), incoming.get(path)];
  if (!all || !theirs || listing.dirty.has(path)) return false;
  return isSameEntry(all.before, theirs.before) && isSameEntry(all.after, theirs.after);
}

/** The file as the commit of the last snapshot has it. Undefined when it has not changed. */
export function originalOf({ committed, listing }: Checkout, path: string): GitEntry | null | undefined {
  const moved = committed.get(path);
  if (moved) return moved.before;
  const indexed = listing.index.get(path);
  return indexed?.mode === SUBMODULE_MODE && !listing.dirty.has(path) ? indexed : listing.dirty.get(path);
}

function isAsKnown({ known, now }: Candidate, isBulk: boolean): boolean {
  if (!known || !now) return known === now;
  const isSame = isSameContent(known, now) || (known.hash === now.plainHash && known.mode === now.mode);
  // Source that had no room gets another chance, and what has become a secret is withheld from now on.
  return isSame && (known.omitted !== 'no_room' || isBulk) && isWithheld(known) === isWithheld(now);
}

type ReadEntry = (candidate: Candidate, entry: GitEntry | null | undefined) => Content | null;

/** Fetches the blobs that these files will need, all at once. */
async function entryReader(checkout: Checkout, candidates: readonly Candidate[]): Promise<ReadEntry> {
  const { repository, incoming } = checkout;
  const entries = candidates.flatMap(({ path, known }) => {
    const theirs = incoming.get(path);
    return [known === undefined && originalOf(checkout, path), theirs?.before, theirs?.after].filter(
      isPresent,
    );
  });
  const sizes = await repository.sizes(
    entries.filter(({ mode }) => mode !== SUBMODULE_MODE).map(({ id }) => id),
  );
  let left = 4 * CODE_LIMITS.snapshotBytes;
  const small = [...sizes].filter(([, size]) => size <= CODE_LIMITS.fileBytes && (left -= size) >= 0);
  const blobs = await repository.read(small.map(([id]) => id));

  return ({ path, now, handling }, entry) => {
    if (!entry) return null;
    const { id, mode } = entry;
    if (mode === SUBMODULE_MODE) return submoduleContent(id);
    const bytes = blobs.get(id);
    if (handling.filter !== undefined) return filteredContent(bytes ?? Buffer.of(), id, mode);
    const size = sizes.get(id) ?? NaN;
    const omission = Number.isNaN(size)
      ? 'unreadable'
      : size > CODE_LIMITS.fileBytes
        ? 'too_large'
        : 'no_room';
    const content = bytes ? contentOf(bytes, mode, handling) : omittedContent(omission, id, mode);
    // A file that is gone is in no listing, and is not ignored for that.
    return withheld(
      content,
      whyWithheld(repository.folder, path, { ...handling, isIgnored: now?.omitted === 'ignored' }),
    );
  };
}

/** `own` with what others changed, or as it is where the two touch the same lines. */
function withIncoming(own: Content | null, from: Content | null, to: Content | null): Content | null {
  if (isSameContent(own, from)) return to;
  if (own?.omitted !== null || from?.omitted !== null || to?.omitted !== null) return own;
  const theirs = editsBetween(linesOf(from), linesOf(to));
  const edits = carriedEdits(theirs, editsBetween(linesOf(from), linesOf(own)));
  return edits.length === 0 ? own : textContent(withEdits(linesOf(own), edits).join(''), own.mode);
}

/** The records for those of `paths` that have changed. */
export async function compareFiles(
  checkout: Checkout,
  paths: readonly string[],
  journal: CodeJournal,
  room: Room,
  isBulk: (path: string) => boolean,
): Promise<FoundChange[]> {
  const { repository, prefix, listing, folders, incoming, wanted } = checkout;
  const { folder } = repository;
  const handlingOf = await repository.handlingOf(
    paths.filter((path) => !path.endsWith('/')),
    listing,
  );
  let unread = 4 * CODE_LIMITS.snapshotBytes;
  const candidates = paths.flatMap((path): Candidate[] => {
    const handling = handlingOf(path);
    const read = folders.get(path) ?? (path.endsWith('/') ? null : readContent(folder, path, handling));
    const candidate = { path, handling, now: read, known: journal.latest.get(prefix + path)?.after };
    if (isAsKnown(candidate, isBulk(path))) return [];
    // Far more than there is room for is not even held in memory.
    unread -= read?.text.length ?? 0;
    const isHeld = unread >= 0 || read?.omitted !== null;
    return [isHeld ? candidate : { ...candidate, now: omittedContent('no_room', read.hash, read.mode) }];
  });
  const readEntry = await entryReader(checkout, candidates);

  return candidates.flatMap((candidate): FoundChange[] => {
    const { path, known, now } = candidate;
    const fit = (content: Content | null): Content | null => content && room.fit(content, isBulk(path));
    const found = (record: Omit<FileRecord, 'path'>, at = changedAt(folder, path)): FoundChange => {
      const isUncommitted = listing.dirty.has(path) || (path.endsWith('/') && now !== null);
      return {
        record: { path: prefix + path, ...record, ...(!isUncommitted && { isCommitted: true }) },
        changedAt: at,
      };
    };
    const theirs = incoming.get(path);
    const carried = (own: Content | null): Content | null =>
      theirs
        ? withIncoming(own, readEntry(candidate, theirs.before), readEntry(candidate, theirs.after))
        : own;

    if (known === undefined) {
      const original = path.endsWith('/') ? null : originalOf(checkout, path);
      const isUnchanged = original === undefined || isOnlyIncoming(checkout, path);
      const before = isUnchanged ? now : carried(readEntry(candidate, original));
      const isSame = isSameContent(before, now);
      if (isSame && (now === null || !wanted.has(path))) return [];
      const after = fit(now);
      const was = isSame ? after : fit(before);
      const record = {
        ...(was && { was: contentRecord(was, []) }),
        now: after && contentRecord(after, linesOf(was)),
      };
      return [isSame ? found(record, 0) : found(record)];
    }

    const before = contentOfVersion(known);
    const after = fit(now);
    if (known?.omitted === 'no_room' && after?.omitted === 'no_room' && isSameContent(known, after)) {
      return [];
    }
    const isAllTheirs = isOnlyIncoming(checkout, path) && !journal.uncommitted.has(prefix + path);
    const merged = isAllTheirs ? after : carried(before);
    const step = (from: Content | null, to: Content | null): Omit<FileRecord, 'path'> => ({
      now: to && contentRecord(to, linesOf(from)),
    });
    if (isSameContent(merged, before)) return [found(step(before, after))];
    const arrival = found({ ...step(before, merged), isIncoming: true });
    return isSameContent(merged, after) ? [arrival] : [arrival, found(step(merged, after))];
  });
}
