import { tryGit } from '../../../platform/git.ts';
import type { LoopRecord } from '../record.ts';

// Staging, checking out and merging run the filters and merge drivers that git's config names, and an
// executor can write that config. Switching them all off would commit git-crypt's secrets in the clear
// and large files whole, so those that were there when the loop began stay, and no others.

export type GitEnvironment = Record<string, string>;

const NAMES_A_PROGRAM = '^(filter\\..*\\.(clean|smudge|process)|merge\\..*\\.driver)$';

export async function configuredPrograms(cwd: string, env?: GitEnvironment): Promise<Record<string, string>> {
  const { stdout } = await tryGit(cwd, ['config', '-z', '--get-regexp', NAMES_A_PROGRAM], env);
  const settings = stdout.split('\0').filter(Boolean);
  return Object.fromEntries(
    settings.map((setting) => {
      const [key = '', ...value] = setting.split('\n');
      return [key, value.join('\n')];
    }),
  );
}

/** `env`, with overrides for every program that has been configured since the loop began. */
export async function withKnownPrograms(
  { gitPrograms }: LoopRecord,
  cwd: string,
  env: GitEnvironment = {},
): Promise<GitEnvironment> {
  const present = await configuredPrograms(cwd, env);
  const changed = Object.keys({ ...present, ...gitPrograms }).filter(
    (key) => present[key] !== gitPrograms[key],
  );
  const first = Number(process.env.GIT_CONFIG_COUNT ?? 0) || 0;
  const overrides: GitEnvironment = { GIT_CONFIG_COUNT: String(first + changed.length) };
  for (const [index, key] of changed.entries()) {
    overrides[`GIT_CONFIG_KEY_${first + index}`] = key;
    // An empty filter is no filter, but an empty merge driver would report success.
    overrides[`GIT_CONFIG_VALUE_${first + index}`] =
      gitPrograms[key] ?? (key.startsWith('merge.') ? 'false' : '');
  }
  return { ...env, ...overrides };
}
