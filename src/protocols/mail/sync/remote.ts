import { Failure } from '../../../platform/errors.ts';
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

/**
 * Where the entries of the branch that is checked out go: to the remote's branch of the same name. A branch
 * that only follows another, such as main, must not push there. Null when there is no remote.
 */
export async function destinationOf(root: string, branch: string): Promise<Destination | null> {
  const remotes = (await git(root, ['remote'])).split('\n').filter(Boolean);
  const preferred = [await setting(root, `branch.${branch}.remote`), 'origin', ...remotes];
  const remote = preferred.find((name) => remotes.includes(name));
  return remote === undefined ? null : { remote, branch };
}

export async function fetchFrom(root: string, { remote }: Destination): Promise<void> {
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
