import { execa } from 'execa';
import { attempt, Refusal } from './errors.ts';
import { processInfo } from './process-table.ts';
import { delay, SECOND } from './time.ts';
import { addressOf, PANE_FORMAT, parsePane, type Pane } from './tmux-pane.ts';
import { isInsideTmux, showPane, tmux } from './tmux.ts';
import { shellWord } from './words.ts';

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

/** Gives the session's later panes `variables`, and none that `isDropped`. They travel on stdin, since some are secrets. */
export async function setSessionEnvironment(
  { socket, session }: Pane,
  variables: NodeJS.ProcessEnv,
  isDropped: (name: string) => boolean,
): Promise<void> {
  const ofServer = (await tmux(socket, [['show-environment', '-g']])).match(/^\w+(?==)/gm) ?? [];
  const kept = Object.entries(variables).filter(([name]) => /^\w+$/.test(name) && !isDropped(name));
  const changes = [
    ...ofServer.filter(isDropped).map((name) => ['-r', name]),
    ...kept.map(([name, value = '']) => ['--', name, value]),
  ];
  const lines = changes.map((change) => `set-environment -t ${[session, ...change].map(quoted).join(' ')}\n`);
  await tmux(socket, [['source-file', '-']], lines.join(''));
}

export interface Program {
  readonly command: readonly string[];
  readonly folder: string;
  readonly variables?: Record<string, string>;
  /** The pane's options, by name. */
  readonly options: Record<string, string>;
}

/** Runs a program in the pane, in the place of whatever runs there, and gives the pane as it then is. */
export async function runInPane({ socket, id }: Pane, program: Program): Promise<Pane> {
  const variables = Object.entries(program.variables ?? {}).flatMap((pair) => ['-e', pair.join('=')]);
  // tmux expands formats in a folder's name.
  const folder = program.folder.replaceAll('#', '##');
  const row = await tmux(socket, [
    ...Object.entries(program.options).map((option) => ['set-option', '-p', '-t', id, ...option]),
    ['respawn-pane', '-k', '-t', id, '-c', folder, ...variables, '--', ...program.command],
    ['display-message', '-p', '-t', id, PANE_FORMAT],
  ]);
  return parsePane(row);
}

const TIMEOUT = 5 * SECOND;

/** Lets `hangUp` take the pane's terminal away, and returns once its programs are gone, by force if need be. */
async function endPrograms(pane: Pane, hangUp: readonly string[]): Promise<void> {
  // The pane's first process leads a group, which the client behind a wrapper belongs to as well.
  const isOurs = !pane.isDead && processInfo(pane.pid)?.group === pane.pid;
  const signalGroup = (signal: 0 | 'SIGKILL'): boolean =>
    attempt(() => process.kill(-pane.pid, signal)) ?? false;
  await tmux(pane.socket, [hangUp]);
  const deadline = Date.now() + TIMEOUT;
  while (isOurs && signalGroup(0)) {
    if (Date.now() > deadline) {
      signalGroup('SIGKILL');
      return;
    }
    await delay(50);
  }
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
