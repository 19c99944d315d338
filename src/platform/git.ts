import { decodeWhole } from './encoding.ts';
import { attempt, errorCode, Refusal } from './errors.ts';
import { isFolder } from './folders.ts';
import { MB } from './limits.ts';
import { MINUTE, SECOND } from './time.ts';

// The one file that starts git. Agents can write a repository's config, attributes and hooks, and we run outside
// their sandbox, so whatever could name a program is switched off unless the job needs it.
// Hooks load this file, so execa stays out and node:child_process is loaded on first use.

/** Git itself failed, which is no rule of ours. */
export class GitRefusal extends Refusal {}

export type GitEnvironment = Record<string, string>;

export interface GitResult<Output = string> {
  readonly ok: boolean;
  readonly stdout: Output;
  readonly stderr: string;
}

const SETTINGS = [
  'core.fsmonitor=false',
  'core.quotePath=false',
  'log.showSignature=false',
  'submodule.recurse=false',
];
const NO_HOOKS = 'core.hooksPath=/dev/null';

/** Inherited, as in a git hook of the user's, these would redirect git or change what its words mean. */
const REDIRECTS =
  /^GIT_(DIR|WORK_TREE|COMMON_DIR|INDEX_FILE|OBJECT_DIRECTORY|PREFIX|CONFIG|CONFIG_PARAMETERS|\w+_PATHSPECS)$/;
const QUIET = { GIT_OPTIONAL_LOCKS: '0', GIT_TERMINAL_PROMPT: '0', GIT_EDITOR: ':', LC_ALL: 'C' };

/** A partial clone fetches what it lacks, by a transport that its config names. */
const OFFLINE = { GIT_NO_LAZY_FETCH: '1', GIT_ALLOW_PROTOCOL: 'none' };

/** These would run filters only in order to look. */
const COMPARES = new Set(['status', 'diff', 'diff-files', 'diff-index', 'hash-object']);
/** These would hand files to a program, to print them. */
const PRINTS_DIFFS = new Set(['diff', 'log', 'show']);
/** These never need what a partial clone lacks. */
const LISTS = new Set([...COMPARES, 'check-attr', 'check-ignore', 'config', 'ls-files', 'rev-parse']);

interface Manner {
  /** Nobody asked for it, so it neither reaches the network nor waits for ever. */
  readonly isLook?: boolean;
  /** The user's hooks run, as when they type the command. */
  readonly isUsers?: boolean;
}

/** Where the command's name is, after git's own options. */
function commandIndex(args: readonly string[]): number {
  return args.findIndex((word, index) => !word.startsWith('-') && !/^-[cC]$/.test(args[index - 1] ?? ''));
}

function invocation(
  cwd: string,
  args: readonly string[],
  env: GitEnvironment,
  { isLook = false, isUsers = false }: Manner,
): { words: string[]; env: NodeJS.ProcessEnv } {
  const at = commandIndex(args);
  const command = args[at] ?? '';
  const settings = (isUsers ? SETTINGS : [...SETTINGS, NO_HOOKS]).flatMap((setting) => ['-c', setting]);
  const plain = PRINTS_DIFFS.has(command) ? ['--no-ext-diff', '--no-textconv'] : [];
  const inherited = Object.entries(process.env).filter(([name]) => !REDIRECTS.test(name));
  const own = COMPARES.has(command) && !('GIT_CONFIG_COUNT' in env) ? withPrograms({}, cwd, env) : env;
  return {
    words: [...settings, ...args.toSpliced(at + 1, 0, ...plain)],
    env: {
      ...Object.fromEntries(inherited),
      ...QUIET,
      ...((isLook || LISTS.has(command)) && OFFLINE),
      ...own,
    },
  };
}

function whyNotStarted(cwd: string): Refusal {
  return new Refusal(
    isFolder(cwd) ? 'git is not installed, or not on the PATH.' : `There is no folder ${cwd}.`,
  );
}

const TIMEOUT_MINUTES = 2;

async function run(
  cwd: string,
  args: readonly string[],
  environment: GitEnvironment = {},
  input: string | Buffer = '',
  manner: Manner = {},
): Promise<GitResult<Buffer>> {
  const { words, env } = invocation(cwd, args, environment, manner);
  const timeout = manner.isLook || manner.isUsers ? TIMEOUT_MINUTES * MINUTE : undefined;
  // Detached, it has no terminal on which ssh could ask.
  const child = process
    .getBuiltinModule('node:child_process')
    .spawn('git', words, { cwd, env, detached: manner.isUsers });
  const stdout: Buffer[] = [];
  const stderr: Buffer[] = [];
  child.stdout.on('data', (piece: Buffer) => stdout.push(piece));
  child.stderr.on('data', (piece: Buffer) => stderr.push(piece));
  child.stdin.on('error', () => undefined).end(input);
  return new Promise((resolve, reject) => {
    const giveUp = (): void => {
      child.kill();
      // A hook or an ssh that git started may hold these open.
      child.stdout.destroy();
      child.stderr.destroy();
      stderr.push(Buffer.from(`it did not end in ${TIMEOUT_MINUTES} minutes`));
    };
    const timer = timeout && setTimeout(giveUp, timeout);
    child.on('error', (error) => reject(errorCode(error) === 'ENOENT' ? whyNotStarted(cwd) : error));
    child.on('close', (status) => {
      clearTimeout(timer);
      resolve({ ok: status === 0, stdout: Buffer.concat(stdout), stderr: Buffer.concat(stderr).toString() });
    });
  });
}

const asText = (result: GitResult<Buffer>): GitResult => ({ ...result, stdout: result.stdout.toString() });

function outputOf(args: readonly string[], { ok, stdout, stderr }: GitResult<Buffer>): Buffer {
  if (ok) return stdout;
  throw new GitRefusal(
    `git ${args[commandIndex(args)] ?? ''} failed: ${(stderr || stdout.toString()).trim()}`,
  );
}

/** A non-zero exit is a result, not an error. */
export async function tryGit(
  cwd: string,
  args: readonly string[],
  env?: GitEnvironment,
  input?: string | Buffer,
): Promise<GitResult> {
  return asText(await run(cwd, args, env, input));
}

/** Git's output without its last line break. Refuses with git's own words when it fails. */
export async function git(
  cwd: string,
  args: readonly string[],
  env?: GitEnvironment,
  input?: string | Buffer,
): Promise<string> {
  return outputOf(args, await run(cwd, args, env, input))
    .toString()
    .replace(/\n$/, '');
}

/** The names that git lists with `-z`. */
export async function gitNames(
  cwd: string,
  args: readonly string[],
  env?: GitEnvironment,
): Promise<string[]> {
  return (await git(cwd, args, env)).split('\0').filter(Boolean);
}

/** Git's output as bytes; null when it fails. */
export async function gitBytes(
  cwd: string,
  args: readonly string[],
  env?: GitEnvironment,
): Promise<Buffer | null> {
  const { ok, stdout } = await run(cwd, args, env);
  return ok ? stdout : null;
}

/** A fetch or a push, under the user's own hooks and with no terminal. */
export async function tryGitAsUser(
  cwd: string,
  args: readonly string[],
  env?: GitEnvironment,
): Promise<GitResult> {
  return asText(await run(cwd, args, env, '', { isUsers: true }));
}

/** A look that nobody asked for, such as a snapshot's. Refuses when it fails. */
export async function lookWithGit(
  cwd: string,
  args: readonly string[],
  env?: GitEnvironment,
  input?: string | Buffer,
): Promise<Buffer> {
  return outputOf(args, await run(cwd, args, env, input, { isLook: true }));
}

/** The same, for readers that cannot be async. Null when git fails, is missing or takes too long. */
export function readFromGit(
  cwd: string,
  args: readonly string[],
  options: { env?: GitEnvironment; input?: string | Buffer; seconds?: number } = {},
): Buffer | null {
  const { input, seconds = 5 } = options;
  const call = attempt(() => invocation(cwd, args, options.env ?? {}, { isLook: true }));
  if (!call) return null;
  const { status, stdout } = process
    .getBuiltinModule('node:child_process')
    .spawnSync('git', call.words, {
      cwd,
      env: call.env,
      input,
      maxBuffer: 256 * MB,
      timeout: seconds * SECOND,
    });
  return status === 0 ? stdout : null;
}

/** A file as a revision has it, in whatever encoding it was saved; null when it has no such file. */
export async function gitFileText(cwd: string, revision: string, path: string): Promise<string | null> {
  const bytes = await gitBytes(cwd, ['cat-file', 'blob', `${revision}:./${path}`]);
  return bytes && decodeWhole(bytes);
}

export async function isAncestor(cwd: string, commit: string, of: string): Promise<boolean> {
  return (await tryGit(cwd, ['merge-base', '--is-ancestor', commit, of])).ok;
}

// Staging, checking out and merging need the filters and merge drivers that git's config names. Without them,
// git-crypt's secrets would be committed in the clear and large files whole. So whoever writes on an agent's
// behalf notes the programs before the agent starts, and later allows those and no others.

/** Commands by their key in git's config. */
export type GitPrograms = Readonly<Record<string, string>>;

const NAMES_A_PROGRAM = /^(filter\..*\.(clean|smudge|process)|merge\..*\.driver)$/s;
const PROBE = 'popcorn.probe';

/** `env` with these settings. They are variables, since `-c` cannot give a key that holds `=`. */
function withSettings(env: GitEnvironment, settings: readonly (readonly [string, string])[]): GitEnvironment {
  const first = Number(env.GIT_CONFIG_COUNT ?? process.env.GIT_CONFIG_COUNT) || 0;
  const all: GitEnvironment = { ...env, GIT_CONFIG_COUNT: String(first + settings.length) };
  for (const [index, [key, value]] of settings.entries()) {
    all[`GIT_CONFIG_KEY_${first + index}`] = key;
    all[`GIT_CONFIG_VALUE_${first + index}`] = value;
  }
  return all;
}

export function configuredPrograms(cwd: string, env: GitEnvironment = {}): GitPrograms {
  const listing = readFromGit(cwd, ['config', '--list', '-z'], {
    env: withSettings(env, [[PROBE, 'true']]),
    seconds: 60,
  });
  if (listing === null) {
    if (readFromGit(cwd, ['version']) === null) throw whyNotStarted(cwd);
    throw new GitRefusal(`git cannot read its config in ${cwd}. See git config --list.`);
  }
  const settings = listing
    .toString()
    .split('\0')
    .map((setting): [string, string] => {
      const [key = '', ...value] = setting.split('\n');
      return [key, value.join('\n')];
    });
  const programs = settings.filter(([key]) => NAMES_A_PROGRAM.test(key));
  if (programs.length > 0 && !settings.some(([key]) => key === PROBE)) {
    throw new Refusal("git's filters can only be switched off in git 2.31 or later.");
  }
  if (programs.some(([key]) => key.includes('\ufffd'))) {
    throw new Refusal("git's config has a filter whose name is not UTF-8, and so cannot be switched off.");
  }
  return Object.fromEntries(programs);
}

/** `env`, under which git runs the `allowed` filters and merge drivers, as they were, and no others. */
export function withPrograms(allowed: GitPrograms, cwd: string, env: GitEnvironment = {}): GitEnvironment {
  const present = configuredPrograms(cwd, env);
  const isAllowed = (filter: string): boolean =>
    ['clean', 'smudge', 'process'].some((kind) => `${filter}.${kind}` in allowed);
  const overrides = Object.keys({ ...present, ...allowed })
    .filter((key) => present[key] !== allowed[key])
    .flatMap((key): [string, string][] => {
      // An empty filter is no filter, but an empty merge driver would report success.
      if (key.startsWith('merge.')) return [[key, allowed[key] ?? 'false']];
      const filter = key.replace(/\.\w+$/, '');
      const setting: [string, string] = [key, allowed[key] ?? ''];
      return isAllowed(filter) ? [setting] : [setting, [`${filter}.required`, 'false']];
    });
  return withSettings(env, overrides);
}

/** All that a process of ours needs in order to find git and the user's settings for it. */
export function environmentForGit(): Record<string, string> {
  const kept = /^(PATH|HOME|XDG_CONFIG_HOME|GIT_CONFIG_\w+|GIT_CEILING_DIRECTORIES)$/;
  return Object.fromEntries(
    Object.entries(process.env).flatMap(([name, value = '']) => (kept.test(name) ? [[name, value]] : [])),
  );
}
