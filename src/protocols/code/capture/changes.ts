import { join, posix } from 'node:path';
import { Refusal } from '../../../platform/errors.ts';
import { SUBMODULE_MODE } from '../../../platform/git-status.ts';
import { groupBy, unique } from '../../../platform/lists.ts';
import { worktreeTop } from '../../../platform/repository.ts';
import { lastSnapshot, type CodeJournal } from '../formats/journal.ts';
import type { Commit } from '../formats/records.ts';
import { CODE_LIMITS } from '../limits.ts';
import { bulkAmong, isCode, outputFolderOf } from '../paths.ts';
import { pathsMeant } from '../rules/mentions.ts';
import { foldedFolders, Room } from './bulk.ts';
import { compareFiles, isOnlyIncoming, originalOf, type Checkout, type FoundChange } from './compare.ts';
import { statsOf, submoduleContent } from './content.ts';
import { moveFrom } from './history.ts';
import { Repository, type Listing } from './repository.ts';

// Only a file that differs from a commit is ever read or kept, so the cost follows the change and not the
// repository. Any file that the journal has never kept was, at the last snapshot, as that snapshot's commit has it.

/** How the working tree differs from the last snapshot. */
export interface TreeChanges {
  readonly head: string | null;
  readonly changes: readonly FoundChange[];
  readonly commits: readonly Commit[];
  readonly settled: readonly string[];
}

export interface TreeRequest {
  readonly folder: string;
  readonly journal: CodeJournal;
  /** Files as advice names them. They are kept even when unchanged, so that its lines can be shown. */
  readonly mentioned: readonly string[];
  /** How much text may be kept. */
  readonly room: number;
}

function mentionedFiles({ mentioned, journal }: TreeRequest, prefix: string, listing: Listing): string[] {
  const unknown = mentioned.filter((name) => !journal.latest.has(name));
  if (unknown.length === 0) return [];
  const byName = groupBy([...listing.index.keys(), ...listing.untracked], (path) => posix.basename(path));
  return unknown.flatMap((name) => {
    const named = (byName.get(posix.basename(name)) ?? []).map((path) => prefix + path);
    const paths = pathsMeant(name, named);
    return paths.length === 1 ? paths.map((path) => path.slice(prefix.length)) : [];
  });
}

/**
 * We run no filter, so git cannot tell us whether a filtered file has changed or was only touched. Its hash from
 * before can. Git LFS needs none, since it commits the hash.
 */
async function filteredFiles(repository: Repository, { index, settings }: Listing): Promise<string[]> {
  if (![...settings.keys()].some((key) => /^filter\.(?!lfs\.)/.test(key))) return [];
  const paths = [...index.keys()];
  const attribute = await repository.attributes(paths, ['filter']);
  return paths.filter((path) => !/^(lfs|set|unset)$/.test(attribute(path, 'filter') ?? 'unset'));
}

/** A repository and its submodules, each compared with `lastHead`. One that is gone gives way to the present commit. */
async function survey(
  request: TreeRequest,
  prefix: string,
  lastHead: string | null | undefined,
): Promise<{ checkouts: Checkout[]; commits: Commit[] }> {
  const { journal } = request;
  const repository = new Repository(join(request.folder, prefix.slice(0, -1)));
  const listing = await repository.list();
  const { head, index } = listing;
  const isThere =
    lastHead === null || lastHead === head || (lastHead && (await repository.hasCommit(lastHead)));
  const base = isThere ? lastHead : head;
  const [committed, { commits, incoming }, filtered] = await Promise.all([
    repository.between(base, head),
    moveFrom(repository, base, listing, journal),
    journal.snapshots.length === 0 || base !== head ? filteredFiles(repository, listing) : [],
  ]);
  const folders = foldedFolders(repository.folder, listing);
  const wanted = new Set([...mentionedFiles(request, prefix, listing), ...filtered]);
  const checkout = { repository, prefix, listing, committed, incoming, folders, wanted };

  const checkouts: Checkout[] = [checkout];
  for (const { path, mode, id } of index.values()) {
    if (mode !== SUBMODULE_MODE) continue;
    const folder = join(repository.folder, path);
    folders.set(path, submoduleContent(id));
    if (!statsOf(repository.folder, path)?.isDirectory() || worktreeTop(folder) !== folder) continue;
    const before = journal.latest.get(prefix + path)?.after?.hash ?? originalOf(checkout, path)?.id;
    const inner = await survey(request, `${prefix}${path}/`, before);
    folders.set(path, submoduleContent(inner.checkouts[0]?.listing.head ?? id));
    checkouts.push(...inner.checkouts);
    commits.push(...inner.commits);
  }
  return { checkouts, commits };
}

/** The paths of one checkout that may have changed, given those that the journal keeps of it. */
function candidatesIn(checkout: Checkout, known: readonly string[], folder: string): string[] {
  const { prefix, listing, committed, folders, wanted } = checkout;
  const dirty = [...listing.dirty.keys()].filter((path) => !folders.has(outputFolderOf(path) ?? ''));
  const moved = [...committed.keys()].filter((path) => !isOnlyIncoming(checkout, path));
  if (dirty.length > CODE_LIMITS.snapshotFiles) {
    throw new Refusal(
      `over ${CODE_LIMITS.snapshotFiles} files are uncommitted. Commit them, or have git ignore them`,
    );
  }
  return unique([...known, ...wanted, ...dirty, ...moved, ...folders.keys()]).filter(
    (path) =>
      listing.index.get(path)?.isWatched !== false &&
      isCode(folder, prefix + path.replace(/\/$/, ''), listing.untracked.has(path)),
  );
}

export async function findChanges(request: TreeRequest): Promise<TreeChanges> {
  const { folder, journal } = request;
  const { checkouts, commits } = await survey(request, '', lastSnapshot(journal)?.head);
  const checkoutOf = (path: string): Checkout | undefined =>
    checkouts.findLast(({ prefix }) => path.startsWith(prefix) && path !== prefix);
  const known = groupBy(journal.latest.keys(), checkoutOf);

  const room = new Room(request.room);
  const changes: FoundChange[] = [];
  for (const checkout of checkouts) {
    const own = (known.get(checkout) ?? []).map((path) => path.slice(checkout.prefix.length));
    const paths = candidatesIn(checkout, own, folder);
    const isBulk = bulkAmong(paths.filter((path) => !checkout.listing.index.has(path)));
    const sourceFirst = paths.toSorted((a, b) => Number(isBulk(a)) - Number(isBulk(b)));
    for (const change of await compareFiles(checkout, sourceFirst, journal, room, isBulk)) {
      changes.push(change);
    }
  }

  const settled = [...journal.uncommitted.keys()].filter((path) => {
    const checkout = checkoutOf(path);
    const own = path.slice(checkout?.prefix.length);
    if (path.endsWith('/')) return !checkout?.folders.has(own);
    return checkout?.committed.has(own) === true || !checkout?.listing.dirty.has(own);
  });
  return { head: checkouts[0]?.listing.head ?? null, changes, commits, settled };
}
