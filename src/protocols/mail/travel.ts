import { tryGit } from '../../platform/git.ts';
import { worktreeTop } from '../../platform/repository.ts';

/** Why git cannot carry an outbox to another clone; null when it can. */
export async function whyItStaysHere(root: string, path: string): Promise<string | null> {
  if (worktreeTop(root) === null) return `${root} is in no git repository, so its mail will not travel.`;
  const { ok, stdout } = await tryGit(root, ['check-ignore', '--verbose', '--', path]);
  const [, source = '.gitignore', pattern = ''] = /^(.*?:\d+):(.*)\t/.exec(stdout) ?? [];
  if (!ok || pattern.startsWith('!')) return null;
  return `Git ignores ${path}, so it will not travel to another clone. Change the rule at ${source}.`;
}

/** What an entry still needs in order to reach another clone, where there may be one. It never throws. */
export async function travelNotice(root: string, path: string, howToSync: string): Promise<string | null> {
  if (worktreeTop(root) === null) return null;
  try {
    const hasRemote = (await tryGit(root, ['remote'])).stdout !== '';
    const unpushed = `It will not travel to another clone until it is pushed: ${howToSync}`;
    return (await whyItStaysHere(root, path)) ?? (hasRemote ? unpushed : null);
  } catch {
    return null;
  }
}
