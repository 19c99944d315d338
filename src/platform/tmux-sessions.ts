import { execa } from 'execa';
import { attempt, Refusal } from './errors.ts';
import { allProcesses, offspringOf, processInfo, type ProcessInfo } from './process-table.ts';
import { delay, SECOND } from './time.ts';
import { addressOf, PANE_FORMAT, parsePane, type Pane } from './tmux-pane.ts';
import { isInsideTmux, listPanes, showPane, tmux } from './tmux.ts';
import { shellWord } from './words.ts';
import { onPath } from './programs.ts';

// Starting and ending programs in tmux.

const OLDEST = { major: 3, minor: 2 };

export async function checkTmux(): Promise<void> {
  const { stdout, failed } = await execa('tmux', ['-V'], { reject: false });
  const wanted = `tmux ${OLDEST.major}.${OLDEST.minor} or later`;
  if (failed) {
    throw new Refusal(`A team runs in ${wanted}, and none is on the PATH. Install it; nothing was changed.`);
  }
  // A build from source may give no number, and is then a recent one.
  const [, major = Infinity, minor = 0] = /(\d+)\.(\d+)/.exec(stdout)?.map(Number) ?? [];
  if (major < OLDEST.major || (major === OLDEST.major && minor < OLDEST.minor)) {
    throw new Refusal(`A team runs in ${wanted}, and this is ${stdout}. Upgrade it; nothing was changed.`);
  }
}

/** A word for a file of tmux commands, in which quotes alone do not protect a line break. */
function quoted(word: string): string {
  const octal = (character: string): string => `\\${character.charCodeAt(0).toString(8).padStart(3, '0')}`;
  return `"${word.replace(/[\x00-\x1f"\\$~]/g, octal)}"`;
}

/** Gives the session's later panes `variables` and no others, and none that `isDropped`. They travel on stdin, since some are secrets. */
export async function setSessionEnvironment(
  { socket, session }: Pane,
  variables: NodeJS.ProcessEnv,
  isDropped: (name: string) => boolean,
): Promise<void> {
  const listings = [
    ['show-environment', '-g'],
    ['show-environment', '-t', session],
  ];
  const inTmux = (await tmux(socket, listings)).match(/^[^\s=]+(?==)/gm) ?? [];
  const kept = Object.entries(variables).filter(([name]) => /^\w+$/.test(name) && !isDropped(name));
  const changes = [
    ...inTmux.map((name) => ['-r', '--', name]),
    ...kept.map(([name, value = '']) => ['--', name, value]),
  ];
  const lines = changes.map((change) => `set-environment -t ${[session, ...change].map(quoted).join(' ')}\n`);
  await tmux(socket, [['source-file', '-']], lines.join(''));
}

export interface Program {
  readonly command: readonly string[];
  readonly folder: string;
  /** Besides the session's. One that is undefined here is removed. They show in `ps`, so none may be a secret. */
  readonly variables?: Record<string, string | undefined>;
  /** A folder to put first on its PATH. It holds a `PATH_SCRIPT`. */
  readonly programsFolder?: string;
  /** What the pane shows until the program draws. */
  readonly greeting?: string;
  /** The pane's options, by name. */
  readonly options: Record<string, string>;
}

/** tmux has its own ideas of a pane's PATH and SHELL, and cannot remove a variable for one pane, so a shell sets them. */
function withVariables({ command, variables = {}, programsFolder, greeting }: Program): string[] {
  const lines = Object.entries({ SHELL: process.env.SHELL, ...variables }).map(([name, value]) =>
    value === undefined ? `unset ${name}` : `export ${name}=${shellWord(value)}`,
  );
  const path = programsFolder === undefined ? [] : [onPath(programsFolder)];
  const said = greeting === undefined ? [] : [`printf '%s\\n' ${shellWord(greeting)}`];
  return ['/bin/sh', '-c', [...said, ...lines, ...path, 'exec "$@"'].join('; '), 'sh', ...command];
}

/** Runs a program in the pane, in the place of whatever runs there, and gives the pane as it then is. */
export async function runInPane({ socket, id }: Pane, program: Program): Promise<Pane> {
  // tmux expands formats in a folder's name.
  const folder = program.folder.replaceAll('#', '##');
  const row = await tmux(socket, [
    ...Object.entries(program.options).map((option) => ['set-option', '-p', '-t', id, ...option]),
    ['respawn-pane', '-k', '-t', id, '-c', folder, '--', ...withVariables(program)],
    ['display-message', '-p', '-t', id, PANE_FORMAT],
  ]);
  return parsePane(row);
}

const TIMEOUT = 5 * SECOND;

/**
 * Lets `hangUp` take the pane's terminal away, and returns once its programs are gone, by force if need be.
 * Those that they started go too, such as a server in a session of its own.
 */
async function endPrograms(pane: Pane, hangUp: readonly string[]): Promise<void> {
  const isOurs = !pane.isDead && processInfo(pane.pid)?.group === pane.pid;
  // Noted first, because once their parent has died nothing shows whose they were.
  const started = isOurs
    ? offspringOf(pane.pid, allProcesses()).filter(({ pid }) => pid !== process.pid)
    : [];
  const living = (): ProcessInfo[] =>
    started.filter(({ pid, started: at }) => {
      const now = processInfo(pid);
      return now?.started === at && !now.isZombie;
    });
  const send = (signal: NodeJS.Signals, processes: readonly ProcessInfo[]): void => {
    for (const { pid } of processes) attempt(() => process.kill(pid, signal));
  };
  const waitFor = async (areGone: () => boolean): Promise<void> => {
    const deadline = Date.now() + TIMEOUT;
    while (!areGone() && Date.now() < deadline) await delay(50);
  };
  try {
    await tmux(pane.socket, [hangUp]);
  } catch (error) {
    // The pane, or with it the server, may just have ended by itself.
    if ((await listPanes(pane.socket).catch(() => [])).some(({ id }) => id === pane.id)) throw error;
  }
  // The pane's first process leads a group, which the client behind a wrapper belongs to as well.
  const inGroup = (): ProcessInfo[] => living().filter(({ group }) => group === pane.pid);
  await waitFor(() => inGroup().length === 0);
  send('SIGKILL', inGroup());
  send('SIGTERM', living());
  await waitFor(() => living().length === 0);
  send('SIGKILL', living());
}

export function closePane(pane: Pane): Promise<void> {
  return endPrograms(pane, ['kill-pane', '-t', pane.id]);
}

/** Leaves the pane dead, for one that remains on exit. */
export function emptyPane(pane: Pane): Promise<void> {
  return endPrograms(pane, ['respawn-pane', '-k', '-t', pane.id, '/bin/sh', '-c', ':']);
}

export function attachCommand({ socket, sessionName }: Pane): string {
  const isDefault = socket.endsWith(`/tmux-${process.getuid?.() ?? 0}/default`);
  return `tmux${isDefault ? '' : ` -S ${shellWord(socket)}`} attach -t ${shellWord(sessionName)}`;
}

const NOTICE_SECONDS = 60;

/** On a status line of its own, for a while. While tmux shows one of its own messages, it draws no pane. */
async function showNotice({ socket, session }: Pane, notice: string): Promise<void> {
  const firstLine = await tmux(socket, [['show-options', '-gv', 'status-format[0]']]);
  const unset = ['status', 'status-format'].map((name) => `set-option -qu -t '${session}' ${name}`);
  await tmux(socket, [
    ['set-option', '-t', session, 'status-format[0]', firstLine],
    ['set-option', '-t', session, 'status-format[1]', notice.replace(/[#%]/g, '$&$&')],
    ['set-option', '-t', session, 'status', '2'],
    ['run-shell', '-b', '-d', String(NOTICE_SECONDS), '-C', unset.join(' ; ')],
  ]);
}

/** Brings the pane before the user. Outside tmux this takes over the terminal, until they detach. */
export async function enter(pane: Pane, notice: string | null = null): Promise<void> {
  if (notice !== null) await showNotice(pane, notice);
  await showPane(addressOf(pane));
  if (isInsideTmux(pane.socket)) return;
  const attach = ['-S', pane.socket, 'attach-session', '-t', pane.session];
  await execa('tmux', attach, { stdio: 'inherit', env: { TMUX: '' }, reject: false });
}
