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

export async function hasRemote(root: string): Promise<boolean> {
  return (await tryGit(root, ['remote'])).stdout !== '';
}
