import type { TreeDiff } from '../../../platform/git-status.ts';
import { checkedOutBranch } from '../../../platform/repository.ts';
import { isoSeconds, SECOND } from '../../../platform/time.ts';
import { excerpt } from '../../../platform/words.ts';
import { TAKE_BACK } from '../../pairing/rules/tasks.ts';
import type { CodeJournal } from '../formats/journal.ts';
import type { Commit } from '../formats/records.ts';
import { CODE_LIMITS } from '../limits.ts';
import type { Listing, Repository } from './repository.ts';

// When HEAD moves, some of the commits are the team's, and others come with a pull, a rebase or another branch.
// In doubt a commit is the team's, so that its code is shown.

export interface Move {
  /** The team's new commits, oldest first. */
  readonly commits: Commit[];
  /** What the others changed. */
  readonly incoming: TreeDiff;
}

interface Logged extends Commit {
  readonly authorEmail: string;
  readonly committerEmail: string;
}

const MAX_COMMITS = 20_000;
const TRUNKS = ['main', 'master', 'trunk', 'develop'];
const MAKES_A_COMMIT =
  /^\w+ (commit|cherry-pick|revert|am|(rebase|pull)[^:]*\((pick|continue|reword|edit|squash|fixup|merge)\)|.*Merge made)/;

/** Newest first. */
async function log(repository: Repository, range: readonly string[]): Promise<Logged[]> {
  const format = '--format=%H%x00%ct%x00%an%x00%ae%x00%ce%x00%s';
  const lines = await repository.lines([
    'log',
    `--max-count=${MAX_COMMITS}`,
    '--topo-order',
    format,
    ...range,
    '--',
  ]);
  return lines.map((line) => {
    const [hash = '', seconds, author = '', authorEmail = '', committerEmail = '', subject = ''] =
      line.split('\0');
    return { hash, at: isoSeconds(Number(seconds) * SECOND), author, authorEmail, committerEmail, subject };
  });
}

/** Gives whether a commit of the range is on one of `refs`. */
async function isOn(
  repository: Repository,
  range: string,
  refs: readonly string[],
): Promise<(commit: Commit) => boolean> {
  const others = await repository.lines(['rev-list', '--ignore-missing', range, '--not', ...refs, '--']);
  const hashes = new Set(others);
  return ({ hash }) => !hashes.has(hash);
}

async function isOthers(
  repository: Repository,
  range: string,
  { settings }: Listing,
  startedAt: number,
): Promise<(commit: Logged) => boolean> {
  const branch = checkedOutBranch(repository.folder) ?? 'HEAD';
  const trunks = TRUNKS.filter((name) => name !== branch).map((name) => `refs/heads/${name}`);
  const [reflog, isPublished, isElsewhere] = await Promise.all([
    repository.lines(['log', '--walk-reflogs', '--max-count=2000', '--format=%H %gs', 'HEAD', '--']),
    isOn(repository, range, ['--remotes', ...trunks]),
    isOn(repository, range, [`--exclude=${branch}`, '--branches', `--exclude=*/${branch}`, '--remotes']),
  ]);
  const madeHere = new Set(
    reflog.filter((line) => MAKES_A_COMMIT.test(line)).map((line) => line.split(' ')[0]),
  );
  const ownEmail = settings.get('user.email');
  return (commit) => {
    const { hash, at, authorEmail, committerEmail } = commit;
    const isOlder = Date.parse(at) + SECOND <= startedAt;
    // The task that is under way has not made what the lead takes back meanwhile.
    if (!madeHere.has(hash) && commit.subject.startsWith(TAKE_BACK)) return true;
    if (madeHere.has(hash) || reflog.length === 0) {
      return isElsewhere(commit) && (isOlder || authorEmail !== committerEmail);
    }
    return isOlder || isPublished(commit) || (ownEmail !== undefined && authorEmail !== ownEmail);
  };
}

/** Whether HEAD has only left commits that are not the team's, and that another branch keeps. */
async function hasSwitchedBranch(
  repository: Repository,
  range: string,
  left: readonly Commit[],
  known: readonly Commit[],
): Promise<boolean> {
  const branch = checkedOutBranch(repository.folder);
  // In the middle of a rebase, what HEAD has left is about to come back.
  if (left.length === 0 || branch === null) return false;
  const isKept = await isOn(repository, range, [`--exclude=${branch}`, '--branches']);
  return left.every((commit) => isKept(commit) && !known.some(({ hash }) => hash === commit.hash));
}

export async function moveFrom(
  repository: Repository,
  base: string | null,
  listing: Listing,
  journal: CodeJournal,
): Promise<Move> {
  const { head } = listing;
  if (head === null || head === base) return { commits: [], incoming: new Map() };
  const range = base === null ? head : `${base}..${head}`;
  const back = `${head}..${base ?? head}`;
  const [arrived, left, isForeign] = await Promise.all([
    log(repository, [range]),
    log(repository, [back]),
    isOthers(repository, range, listing, journal.snapshots[0]?.at ?? 0),
  ]);
  const known = journal.snapshots.flatMap(({ commits }) => commits);
  const isRewritten = ({ subject }: Commit): boolean => left.some((old) => old.subject === subject);
  const commits = arrived
    .filter((commit) => !isForeign(commit))
    // A rebase makes every commit of the branch again. An amended one may well be news.
    .filter((commit) => !(arrived.some(isForeign) && isRewritten(commit)))
    .slice(0, CODE_LIMITS.commitsInSnapshot)
    .reverse()
    .map(({ hash, at, author, subject }) => ({ hash, at, author, subject: excerpt(subject, 200) }));
  if (base === null) return { commits, incoming: new Map() };

  const tip = arrived.find(isForeign)?.hash;
  const [fork = null] = await repository.lines(['merge-base', base, tip ?? head]);
  // Whatever lies beneath a commit of the team's own cannot be told from it.
  const beneath = tip && (await log(repository, [`${base}..${tip}`])).find((commit) => !isForeign(commit));
  const hasSwitched = await hasSwitchedBranch(repository, back, left, known);
  const from = beneath ? beneath.hash : hasSwitched ? base : fork;
  return { commits, incoming: await repository.between(from, tip ?? fork) };
}
