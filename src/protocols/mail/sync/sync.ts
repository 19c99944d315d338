import { posix } from 'node:path';
import { Batch } from '../../../files/batch.ts';
import { exists, readText } from '../../../files/read.ts';
import { problemOf } from '../../../files/write-failure.ts';
import { Failure, Refusal } from '../../../platform/errors.ts';
import { git, gitNames, isAncestor, tryGit } from '../../../platform/git.ts';
import { unique } from '../../../platform/lists.ts';
import { gitFolder } from '../../../platform/repository.ts';
import { count, listed } from '../../../platform/words.ts';
import { agentName, sameAgent } from '../../names.ts';
import { MAIL_BRANCH } from '../fetched.ts';
import { isOutboxPath, mailboxFiles } from '../mailboxes.ts';
import { entriesIn } from '../outbox.ts';
import { whyItStaysHere } from '../travel.ts';
import {
  additionsTo,
  areAllOurs,
  ATTRIBUTES,
  commitOnly,
  commitOnTop,
  isMailPath,
  KEEP_BOTH_SIDES,
  pathsByCommit,
} from './commits.ts';
import { commitAt, fetchFrom, pushTo, routeOf, trackingRef, type Destination, type Route } from './remote.ts';

const UNFINISHED = ['MERGE_HEAD', 'CHERRY_PICK_HEAD', 'REVERT_HEAD', 'rebase-merge', 'rebase-apply'];
const MAX_PUSHES = 3;

/** One exchange with the remote. `done` says what it has changed so far, which a failure must not hide. */
interface Exchange {
  readonly root: string;
  /** The project's place below the top of its repository. */
  readonly prefix: string;
  /** The outboxes whose entries are sent. */
  readonly own: readonly string[];
  /** Those, with the rules and the empty outboxes that a peer needs to take part. */
  readonly paths: readonly string[];
  readonly done: string[];
}

async function branchToCommitOn(root: string): Promise<string> {
  const top = await git(root, ['rev-parse', '--show-toplevel']);
  if (UNFINISHED.some((name) => exists(gitFolder(top), name))) {
    throw new Refusal('A merge or a rebase is under way. Finish it, then sync again.');
  }
  const { ok, stdout } = await tryGit(root, ['symbolic-ref', '--quiet', 'HEAD']);
  if (!ok) throw new Refusal('HEAD is detached. Check out a branch, so that the entries can be committed.');
  return stdout.trim().replace(/^refs\/heads\//, '');
}

async function planExchange(root: string, handle: string | null): Promise<Exchange> {
  const files = mailboxFiles(root).filter((path) => isMailPath(root, path));
  const own = files.filter(
    (path) =>
      isOutboxPath(path) && (handle === null || sameAgent(agentName(posix.basename(path, '.md')), handle)),
  );
  for (const path of own.length > 0 ? own : files.slice(0, 1)) {
    const why = await whyItStaysHere(root, path);
    if (why !== null) throw new Refusal(why);
  }
  // One that cannot be read is refused, and so never reaches a peer.
  for (const path of own) readText(root, path);
  const mailboxes = unique(own.map((path) => posix.dirname(path)));
  const isSetUp = (path: string): boolean =>
    !isOutboxPath(path) || entriesIn(readText(root, path) ?? '').length === 0;
  const beside = files.filter((path) => mailboxes.includes(posix.dirname(path)) && !own.includes(path));
  const setUp = beside.filter(isSetUp);
  const prefix = await git(root, ['rev-parse', '--show-prefix']);
  return { root, prefix, own, paths: [...own, ...setUp], done: [] };
}

/** How many commits in a range change anything but mail. */
async function otherCommits({ root, prefix }: Exchange, range: readonly string[]): Promise<number> {
  const isMail = (path: string): boolean =>
    path.startsWith(prefix) && isMailPath(root, path.slice(prefix.length));
  return (await pathsByCommit(root, range)).filter((paths) => paths.length === 0 || !paths.every(isMail))
    .length;
}

/** Moves the branch up to the remote's, where that brings mail and nothing else. */
async function takeMailCommits(exchange: Exchange, destination: Destination): Promise<void> {
  const { root, done } = exchange;
  const [head, tip] = await Promise.all([commitAt(root, 'HEAD'), commitAt(root, trackingRef(destination))]);
  if (head === null || tip === null || head === tip || !(await isAncestor(root, head, tip))) return;
  if ((await otherCommits(exchange, [`${head}..${tip}`])) > 0) return;
  const options = [
    '--quiet',
    '--ff-only',
    '--no-squash',
    '--no-autostash',
    '--no-verify-signatures',
    '--no-overwrite-ignore',
  ];
  // Where git declines, the entries are still read from what was fetched.
  if ((await tryGit(root, ['merge', ...options, tip])).ok) {
    done.push(`Brought ${destination.branch} up to ${destination.remote}'s mail.`);
  }
}

async function commitHere({ root, own, done }: Exchange, paths: readonly string[]): Promise<void> {
  if (paths.length === 0) return;
  const literal = { GIT_LITERAL_PATHSPECS: '1' };
  const status = await gitNames(
    root,
    ['status', '--porcelain', '-z', '--no-renames', '--untracked-files=all', '--', ...paths],
    literal,
  );
  // Somebody's change to the rules is theirs to commit.
  const changed = paths.filter((path) =>
    status.some((entry) => entry.endsWith(path) && (own.includes(path) || entry.startsWith('??'))),
  );
  if (changed.length === 0) return;
  await commitOnly(root, changed);
  done.push(`Committed ${listed(changed)}.`);
}

async function attributesFor(exchange: Exchange): Promise<string[]> {
  const { root, own, done } = exchange;
  const paths = unique(own.map((path) => `${posix.dirname(path)}/${ATTRIBUTES}`));
  const missing = paths.filter((path) => !exists(root, path));
  const batch = new Batch(root);
  for (const path of missing) batch.replace(path, KEEP_BOTH_SIDES);
  batch.commit();
  if (missing.length > 0) {
    done.push(`Wrote ${listed(missing)}, so that a later pull keeps both sides' entries.`);
  }
  const ours = paths.filter((path) => isMailPath(root, path));
  await commitHere(exchange, ours);
  return ours;
}

/** Gives why the remote refused, if it did. */
async function send(exchange: Exchange, destination: Destination): Promise<string | null> {
  const { root, own, paths, done } = exchange;
  const tip = await commitAt(root, trackingRef(destination));
  if ((await additionsTo(root, tip, paths, own)).size === 0) return null;
  const isAhead = tip !== null && destination.branch !== MAIL_BRANCH && (await isAncestor(root, tip, 'HEAD'));
  const heldBack = await otherCommits(exchange, ['HEAD', '--not', '--remotes']);
  const isOnlyMail =
    isAhead &&
    (await otherCommits(exchange, [`${tip}..HEAD`])) === 0 &&
    (await areAllOurs(root, `${tip}..HEAD`));
  const commit = isOnlyMail
    ? await git(root, ['rev-parse', 'HEAD'])
    : await commitOnTop(
        root,
        tip,
        await additionsTo(root, tip, [...paths, ...(await attributesFor(exchange))], own),
      );
  const refusal = await pushTo(root, destination, commit);
  if (refusal !== null) return refusal;
  done.push(`Sent the new entries to ${destination.remote}/${destination.branch}.`);
  if (heldBack > 0) {
    done.push(`${count(heldBack, 'other commit')} stayed here, so peers have the entries before that code.`);
  }
  return null;
}

/** A peer may push between our fetch and our push. */
async function sendPatiently(exchange: Exchange, destination: Destination): Promise<string | null> {
  const { root } = exchange;
  for (let pushes = 1; ; pushes += 1) {
    const tip = await commitAt(root, trackingRef(destination));
    const refusal = await send(exchange, destination);
    if (refusal === null || pushes === MAX_PUSHES) return refusal;
    await fetchFrom(root, destination);
    if ((await commitAt(root, trackingRef(destination))) === tip) return refusal;
  }
}

async function exchangeWith(exchange: Exchange, route: Route): Promise<void> {
  const { root, paths, done } = exchange;
  const destination = { remote: route.remote, branch: route.branch ?? MAIL_BRANCH };
  for (const remote of unique([route.remote, route.source])) await fetchFrom(root, { remote });
  if (route.branch !== null) await takeMailCommits(exchange, destination);
  await commitHere(exchange, paths);
  const isOnRemote = route.branch !== null && (await commitAt(root, trackingRef(destination))) !== null;
  const refusal = isOnRemote ? await sendPatiently(exchange, destination) : null;
  if (isOnRemote && refusal === null) return;
  const lastRefusal = await sendPatiently(exchange, { ...destination, branch: MAIL_BRANCH });
  if (lastRefusal !== null) throw new Failure(`${destination.remote} refused the entries: ${lastRefusal}`);
  if (refusal !== null) done.push(`${destination.branch} did not take them: ${refusal}`);
}

/**
 * Commits the outboxes of `handle`, or with null all that were written here, and exchanges entries with the
 * remote. No other file is committed or changed, and no other commit is pushed. Gives what it did.
 */
export async function syncMailboxes(root: string, handle: string | null): Promise<string[]> {
  const exchange = await planExchange(root, handle);
  const route = await routeOf(root, await branchToCommitOn(root));
  try {
    if (route !== null) await exchangeWith(exchange, route);
    else {
      await commitHere(exchange, exchange.paths);
      exchange.done.push(
        'This repository has no remote, so the entries will not travel. Add one with git remote add.',
      );
    }
  } catch (error) {
    const rest = 'Entries that were not sent will not travel until popcorn comms sync succeeds.';
    throw new Failure([`${problemOf(error)}.`, ...exchange.done, rest].join('\n'));
  }
  return exchange.done;
}
