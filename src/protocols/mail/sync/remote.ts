import { Failure, Refusal } from '../../../platform/errors.ts';
import { git, tryGit, tryGitAsUser } from '../../../platform/git.ts';
import { oneLine } from '../../../platform/words.ts';
import { MAIL_BRANCH } from '../fetched.ts';

/** A branch on a remote. */
export interface Destination {
  readonly remote: string;
  readonly branch: string;
}

export async function commitAt(root: string, revision: string): Promise<string | null> {
  const { ok, stdout } = await tryGit(root, ['rev-parse', '--verify', '--quiet', `${revision}^{commit}`]);
  return ok ? stdout.trim() : null;
}

export function trackingRef({ remote, branch }: Destination): string {
  return `refs/remotes/${remote}/${branch}`;
}

async function setting(root: string, name: string): Promise<string> {
  return (await tryGit(root, ['config', '--get', name])).stdout.trim();
}

/** Where `git push` would take the branch that is checked out. */
export interface Route {
  readonly remote: string;
  /** Null where the user's settings push it to no branch. */
  readonly branch: string | null;
  /** The remote that it is pulled from, which for a fork is another. */
  readonly source: string;
}

async function branchPushedTo(root: string, branch: string, remote: string): Promise<string | null> {
  if ((await setting(root, `remote.${remote}.push`)) !== '') {
    const tracking = await git(root, ['for-each-ref', '--format=%(push)', `refs/heads/${branch}`]);
    const start = trackingRef({ remote, branch: '' });
    return tracking.startsWith(start) ? tracking.slice(start.length) : null;
  }
  const mode = (await setting(root, 'push.default')) || 'simple';
  const isUpstreams = (await setting(root, `branch.${branch}.remote`)) === remote;
  const upstream = isUpstreams
    ? (await setting(root, `branch.${branch}.merge`)).replace('refs/heads/', '')
    : '';
  if (mode === 'upstream' || mode === 'tracking') return upstream || null;
  // A branch that only follows another, such as main, is not pushed there.
  const isRefused = mode === 'nothing' || (mode === 'simple' && upstream !== '' && upstream !== branch);
  return isRefused ? null : branch;
}

/** Null when there is no remote. */
export async function routeOf(root: string, branch: string): Promise<Route | null> {
  const remotes = (await git(root, ['remote'])).split('\n').filter(Boolean);
  if (remotes.length === 0) return null;
  const followed = (await setting(root, `branch.${branch}.remote`)).replace(/^\.$/, '');
  const source = followed || (remotes.length === 1 ? remotes[0] : undefined) || 'origin';
  const remote =
    (await setting(root, `branch.${branch}.pushRemote`)) ||
    (await setting(root, 'remote.pushDefault')) ||
    source;
  if (!remotes.includes(remote)) {
    throw new Refusal(
      `git would push ${branch} to ${remote}, which is not one of this clone's remotes. Name one with git config remote.pushDefault.`,
    );
  }
  return {
    remote,
    branch: await branchPushedTo(root, branch, remote),
    source: remotes.includes(source) ? source : remote,
  };
}

export async function fetchFrom(root: string, { remote }: Pick<Destination, 'remote'>): Promise<void> {
  const usual = (await tryGit(root, ['config', '--get-all', `remote.${remote}.fetch`])).stdout.split('\n');
  // As a pattern, it is no error while the branch is missing. A clone of a single branch would not fetch it.
  const mail = `+refs/heads/${MAIL_BRANCH}*:refs/remotes/${remote}/${MAIL_BRANCH}*`;
  const options = [
    '--quiet',
    '--no-tags',
    '--no-prune',
    '--no-recurse-submodules',
    '--no-write-fetch-head',
    '--no-auto-gc',
  ];
  const tracking = usual.filter((refspec) => refspec.includes(':refs/remotes/'));
  const { ok, stderr } = await tryGitAsUser(root, ['fetch', ...options, '--', remote, ...tracking, mail]);
  if (!ok) throw new Failure(`Cannot fetch from ${remote}: ${oneLine(stderr)}`);
}

/** Pushes one commit and nothing else, never by force. Gives why that failed, if it did. */
export async function pushTo(root: string, destination: Destination, commit: string): Promise<string | null> {
  const options = ['--quiet', '--no-follow-tags', '--no-signed', '--recurse-submodules=no'];
  const refspec = `${commit}:refs/heads/${destination.branch}`;
  const { ok, stderr } = await tryGitAsUser(root, ['push', ...options, '--', destination.remote, refspec]);
  if (!ok) return oneLine(stderr.replace(/^hint:.*/gm, ''));
  await tryGit(root, ['update-ref', trackingRef(destination), commit]);
  return null;
}
