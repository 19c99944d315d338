import { execFileSync, spawn, spawnSync } from 'node:child_process';
import fs from 'node:fs';
import { tmpdir } from 'node:os';
import { delimiter, dirname, join } from 'node:path';
import { expect, onTestFinished, vi } from 'vitest';

export const REPOSITORY = join(import.meta.dirname, '../..');
export const POPCORN = join(REPOSITORY, 'dist/popcorn.cjs');

// Tests reach these programs and no others, so they can never start an agent client that the machine has.
const PROGRAMS =
  'sh bash git tmux cat cp env ls mkdir mkfifo mv rm rmdir sed sleep stty test touch true false grep printf'.split(
    ' ',
  );

export function findProgram(name) {
  return (process.env.PATH ?? '')
    .split(delimiter)
    .map((folder) => join(folder, name))
    .find((path) => fs.existsSync(path));
}

export function scratchFolder() {
  const folder = fs.realpathSync(fs.mkdtempSync(join(tmpdir(), 'popcorn-')));
  // A detached process, such as a waiter, may still be writing there.
  onTestFinished(() =>
    vi.waitFor(() => fs.rmSync(folder, { recursive: true, force: true }), { timeout: 20_000 }),
  );
  return folder;
}

function cleanEnvironment(base) {
  const bin = join(base, 'bin');
  for (const folder of ['bin', 'home', 'tmp']) fs.mkdirSync(join(base, folder));
  fs.symlinkSync(process.execPath, join(bin, 'node'));
  for (const name of PROGRAMS) if (findProgram(name)) fs.symlinkSync(findProgram(name), join(bin, name));
  const identity = { NAME: 'Test', EMAIL: 'test@example.invalid' };
  return {
    PATH: bin,
    HOME: join(base, 'home'),
    TMPDIR: join(base, 'tmp'),
    TMUX_TMPDIR: join(base, 'tmp'),
    LANG: 'C.UTF-8',
    TZ: 'UTC',
    GIT_CONFIG_NOSYSTEM: '1',
    // Neither git nor popcorn looks above the scratch folder.
    GIT_CEILING_DIRECTORIES: dirname(base),
    ...Object.fromEntries(
      ['AUTHOR', 'COMMITTER'].flatMap((who) =>
        Object.entries(identity).map(([key, value]) => [`GIT_${who}_${key}`, value]),
      ),
    ),
  };
}

/** A scratch project with a home and a PATH of its own. It is removed when the test ends. */
export class Project {
  constructor(name = 'project', like = null) {
    this.base = like?.base ?? scratchFolder();
    this.env = like?.env ?? cleanEnvironment(this.base);
    this.root = join(this.base, name);
    fs.mkdirSync(this.root, { recursive: true });
  }

  path(path) {
    return join(this.root, path);
  }

  write(path, content) {
    fs.mkdirSync(dirname(this.path(path)), { recursive: true });
    fs.writeFileSync(
      this.path(path),
      typeof content === 'string' || Buffer.isBuffer(content) ? content : JSON.stringify(content),
    );
    return this;
  }

  append(path, content) {
    fs.mkdirSync(dirname(this.path(path)), { recursive: true });
    fs.appendFileSync(this.path(path), content);
  }

  read(path) {
    return fs.readFileSync(this.path(path), 'utf8');
  }

  json(path) {
    return JSON.parse(this.read(path));
  }

  has(path) {
    return fs.lstatSync(this.path(path), { throwIfNoEntry: false }) !== undefined;
  }

  configure(config) {
    this.write('../home/.config/popcorn/config.json', config);
  }

  /** Every file with its content, for showing that a command changed nothing. */
  snapshot() {
    const files = fs
      .readdirSync(this.root, { recursive: true, withFileTypes: true })
      .filter((entry) => !entry.isDirectory());
    const paths = files
      .map((entry) => [join(entry.parentPath, entry.name), entry.isFile()])
      .filter(([path]) => !/\/\.(git|code)\//.test(path));
    return Object.fromEntries(
      paths.map(([path, isFile]) => [path, isFile ? fs.readFileSync(path, 'latin1') : 'not a file']),
    );
  }

  /** Runs the built command. A last argument that is an object holds `env`, `input`, `cwd`, `minutesLater` or Node's `preload` options. */
  run(...args) {
    const { env, minutesLater, preload = [], ...options } = typeof args.at(-1) === 'object' ? args.pop() : {};
    const clock = minutesLater
      ? [
          '--import',
          `data:text/javascript,const now=Date.now;Date.now=()=>now()${encodeURIComponent('+')}${minutesLater * 60_000}`,
        ]
      : [];
    const settings = {
      cwd: this.root,
      env: { ...this.env, ...env },
      encoding: 'utf8',
      timeout: 100_000,
      maxBuffer: 2 ** 28,
      ...options,
    };
    const { status, stdout, stderr } = spawnSync(
      process.execPath,
      [...clock, ...preload, POPCORN, ...args],
      settings,
    );
    return { exit: status, stdout, stderr };
  }

  /** Runs a command that must succeed, and gives its stdout. */
  ok(...args) {
    const { exit, stdout, stderr } = this.run(...args);
    expect(exit, `popcorn ${args.join(' ')}: ${stderr}`).toBe(0);
    return stdout;
  }

  /** Runs a command that must be refused without changing anything, and gives its stderr. */
  refused(...args) {
    const before = this.snapshot();
    const { exit, stderr } = this.run(...args);
    expect(exit, `popcorn ${args.join(' ')}: ${stderr}`).toBe(2);
    expect(this.snapshot()).toEqual(before);
    return stderr;
  }

  session(...args) {
    return this.ok('session', ...args);
  }

  status(options = {}) {
    return JSON.parse(this.ok('status', '--json', options));
  }

  /** Starts the command without waiting for it. It is ended with the test. */
  start(...args) {
    const { env, ...options } = typeof args.at(-1) === 'object' ? args.pop() : {};
    return running(
      spawn(process.execPath, [POPCORN, ...args], {
        cwd: this.root,
        env: { ...this.env, ...env },
        ...options,
      }),
    );
  }

  git(...args) {
    return execFileSync('git', args, {
      cwd: this.root,
      env: this.env,
      encoding: 'utf8',
      stdio: 'pipe',
    }).trim();
  }

  /** Makes it a repository with one commit on `main`. */
  initGit() {
    this.git('init', '-q', '-b', 'main');
    this.write('README.md', 'A scratch project.\n');
    this.commit('Start');
    return this;
  }

  commit(message) {
    this.git('add', '-A');
    this.git('commit', '-q', '-m', message);
  }
}

export function running(child) {
  const state = { child, stdout: '', stderr: '' };
  child.stdout?.setEncoding('utf8').on('data', (text) => (state.stdout += text));
  child.stderr?.setEncoding('utf8').on('data', (text) => (state.stderr += text));
  state.exited = new Promise((resolve) => child.on('close', (exit, signal) => resolve(exit ?? signal)));
  onTestFinished(async () => {
    child.kill('SIGKILL');
    if (child.exitCode === null && child.signalCode === null) {
      await new Promise((resolve) => child.once('exit', resolve));
    }
  });
  return state;
}

export const TEAM = '.popcorn-xp/ferry';

/** A project with the team `ferry`, whose agents ada, bo and cy are on the bench. */
export function teamProject(...initOptions) {
  const project = new Project();
  project.ok('init', 'ferry', '--agents', 'ada,bo,cy', ...initOptions);
  return project;
}

/** The same with T1 under way: ada drives `src/fare.ts`, bo navigates and cy advises. */
export function pairProject(...initOptions) {
  const project = teamProject(...initOptions);
  project.ok(
    'assign',
    '--title',
    'Price a trip',
    '--driver',
    'ada',
    '--navigator',
    'bo',
    '--advisor',
    'cy',
    '--files',
    'src/fare.ts',
  );
  return project;
}
