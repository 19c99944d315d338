import { count, excerpt, listed } from '../../../platform/words.ts';
import { covers } from '../../holds/scope.ts';
import { changesBetween, commitsSince, nestedRepositories, type Change } from '../../branch/content.ts';
import { leftoversOf } from '../../branch/leftovers.ts';
import type { LoopRecord } from '../record.ts';
import type { Runner } from '../runner.ts';
import { critical, warning, type Finding } from '../summary.ts';

// Gate 3: what a build must have before anyone may approve it.

function checkVerification({ verified }: LoopRecord, tree: string): Finding[] {
  if (verified?.digest !== tree) {
    return [
      warning('unverified', 'the worktree has changed since it was verified, so approving verifies it again'),
    ];
  }
  const { failure, touched } = verified;
  const wrote = `the verification itself changed ${excerpt(listed(touched), 300)}, which would be merged too`;
  return [
    ...(failure === null ? [] : [critical('verification', failure)]),
    ...(touched.length > 0 ? [warning('verification_wrote', wrote)] : []),
  ];
}

function checkDeletions({ allowedDeletions }: LoopRecord, changes: readonly Change[]): Finding[] {
  const paths = changes
    .filter(({ path, isDeletion }) => isDeletion && !allowedDeletions.some((scope) => covers(scope, path)))
    .map(({ path }) => path);
  if (paths.length === 0) return [];
  const text = `deletion was not allowed for ${count(paths.length, 'file')}: ${excerpt(paths.join(', '), 1000)}`;
  return [{ ...critical('deletion', text), paths: paths.slice(0, 200) }];
}

/** What the worktree holds and a merge would leave behind. */
async function checkLeftBehind(runner: Runner, tree: string): Promise<Finding[]> {
  const nested = await nestedRepositories(runner);
  const { submodules, files } = await leftoversOf(runner.record, tree);
  const ignored = files.filter((path) => !nested.some((folder) => path.startsWith(folder)));
  const unmerged = `git ignores ${excerpt(listed(ignored), 300)}, which will be set aside and not merged`;
  return [
    ...nested.map((path) =>
      critical(
        'nested_repository',
        `${path} is a git repository of its own, so its files cannot be reviewed or merged. Remove ${path}.git`,
      ),
    ),
    ...submodules.map(({ path, work }) =>
      critical(
        'submodule',
        `the submodule ${path} holds ${work}, which cannot be reviewed or merged here. Make that change in the submodule's own repository`,
      ),
    ),
    ...(ignored.length > 0 ? [warning('ignored', unmerged)] : []),
  ];
}

/** What a merge would bring and the diff does not show. */
async function checkUnseen(record: LoopRecord, fork: string, diff: string): Promise<Finding[]> {
  const binaries = [...diff.matchAll(/^Binary files .* and b\/(.+) differ$/gm)].map(([, path = '']) => path);
  const hidden = `the diff does not show what is in ${excerpt(listed(binaries), 300)}, which git takes for binary`;
  const commits = await commitsSince(record, fork);
  const brought = `the merge would also bring ${count(commits.length, 'commit')} that ${record.mainBranch} does not have: ${excerpt(commits.join('; '), 300)}`;
  return [
    ...(binaries.length > 0 ? [warning('binary', hidden)] : []),
    ...(commits.length > 0 ? [warning('commits', brought)] : []),
  ];
}

export async function checkBuild(
  runner: Runner,
  fork: string,
  tree: string,
  diff: string,
): Promise<Finding[]> {
  const { record } = runner;
  return [
    ...checkVerification(record, tree),
    ...checkDeletions(record, await changesBetween(record, fork, tree)),
    ...(await checkLeftBehind(runner, tree)),
    ...(await checkUnseen(record, fork, diff)),
  ];
}
