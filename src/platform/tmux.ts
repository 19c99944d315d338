import { execa } from 'execa';
import { Refusal } from './errors.ts';
import { delay } from './time.ts';
import { excerpt } from './words.ts';

async function tmux(args: readonly string[], input?: string): Promise<string> {
  const result = await execa('tmux', args, {
    input: input ?? '',
    reject: false,
    timeout: 5000,
    stripFinalNewline: false,
  });
  if (result.code === 'ENOENT') throw new Refusal('tmux is not installed, or not on the PATH.');
  if (result.failed) {
    throw new Refusal(`tmux ${args[0] ?? ''} failed: ${result.stderr.trim() || 'it did not answer'}.`);
  }
  return result.stdout;
}

export interface Pane {
  readonly id: string;
  /** Tells this tmux server from an earlier one, whose panes had the same IDs. */
  readonly server: string;
  readonly place: string;
  readonly command: string;
  readonly isDead: boolean;
  readonly isInMode: boolean;
  /** Its input is switched off, or is copied to other panes. */
  readonly isDiverted: boolean;
  readonly cursorRow: number | null;
}

const FIELDS = [
  'pane_id',
  'pid',
  'start_time',
  'pane_dead',
  'pane_in_mode',
  'pane_input_off',
  'pane_synchronized',
  'cursor_flag',
  'cursor_y',
  'window_index',
  'pane_index',
  'pane_current_command',
];

export async function listPanes(): Promise<Pane[]> {
  const rows = await tmux(['list-panes', '-a', '-F', FIELDS.map((field) => `#{${field}}`).join(' ')]);
  return rows
    .split('\n')
    .filter(Boolean)
    .map((row) => {
      const [
        id = '',
        pid = '',
        started = '',
        dead,
        inMode,
        inputOff,
        synchronized,
        hasCursor,
        cursorRow,
        window = '',
        index = '',
        ...command
      ] = row.split(' ');
      return {
        id,
        server: `${pid}.${started}`,
        place: `${window}.${index}`,
        command: command.join(' '),
        isDead: dead === '1',
        isInMode: inMode === '1',
        isDiverted: inputOff === '1' || synchronized === '1',
        cursorRow: hasCursor === '1' ? Number(cursorRow) : null,
      };
    });
}

/** Panes are addressed only by ID: a name or an index may come to mean another pane. */
export async function findPane(id: string, server?: string): Promise<Pane> {
  if (!/^%\d+$/.test(id)) {
    throw new Refusal(
      `${JSON.stringify(excerpt(id, 40))} is not a pane ID. Use one such as %3, from: tmux list-panes -a`,
    );
  }
  const pane = (await listPanes()).find((each) => each.id === id && (server ?? each.server) === each.server);
  if (pane) return pane;
  throw new Refusal(`tmux has no pane ${id}${server === undefined ? '' : ' from when the agent was bound'}.`);
}

const SHELL =
  /^-?(sh|ash|bash|csh|dash|elvish|fish|ksh|mksh|nu|pwsh|tcsh|xonsh|zsh|ssh|mosh-client|su|sudo|login|tmux)$/;
const DIALOG =
  /do you (want|trust)|would you like to|[([]y(es)?\/no?[)\]]|^[\s│]*[❯›>]\s*\d\.\s|esc to (cancel|go back)|enter to (confirm|continue|select)|password[^:]*:\s*$/im;
const PROMPT = /^[\s│|]*\w{0,20}[>❯›»]/;

/** A row without its placeholder, which clients draw dim or grey, and without colours. */
function typedText(row: string): string {
  const hint = /(?:\x1b\[7m.(?:\x1b\[[\d;]*m)*?)?\x1b\[(?:0;)?(?:2|90)m(?:\x1b\[[34]9m)*[^\x1b]*/g;
  return row.replace(hint, '').replace(/\x1b\[[\d;:]*m/g, '');
}

/** Why typing into the pane now could do harm, or null when it is safe. `screen` has its colours. */
function paneHazard(pane: Pane, screen: string): string | null {
  if (pane.isDead) return 'its program has ended';
  if (pane.isInMode) return 'it is in copy mode, which would swallow the text';
  if (pane.isDiverted) return 'its input is switched off or synchronised with other panes';
  if (SHELL.test(pane.command)) {
    return `${pane.command} is in the foreground, and could run the text as a command`;
  }
  const rows = screen.split('\n');
  const bottom = rows
    .map((row) => row.replace(/\x1b\[[\d;:]*m/g, ''))
    .filter((row) => row.trim() !== '')
    .slice(-15);
  if (DIALOG.test(bottom.join('\n'))) return 'it shows a question, which the text would answer';
  const typed = rows.map(typedText);
  // A client that draws its own cursor hides the real one, and its input is then the last prompt on the screen.
  const input =
    (pane.cursorRow === null ? typed.findLast((row) => PROMPT.test(row)) : typed[pane.cursorRow]) ?? '';
  return /[^\s│|]/.test(input.replace(PROMPT, '')) ? 'it holds a half-typed draft' : null;
}

export async function checkSafeToType(id: string, server?: string): Promise<void> {
  const pane = await findPane(id, server);
  const hazard =
    id === process.env.TMUX_PANE
      ? 'popcorn itself runs there'
      : paneHazard(pane, await tmux(['capture-pane', '-p', '-e', '-t', id]));
  if (hazard !== null) throw new Refusal(`Pane ${id} is not safe to type into: ${hazard}.`);
}

/** Clients take an Enter that comes straight after a paste as part of it. */
const PASTE_SETTLES = 200;

/** Pastes one line and presses Enter. It is never tried twice, because a paste that seems to fail may have landed. */
export async function typeIntoPane(id: string, line: string): Promise<void> {
  const buffer = `popcorn-${process.pid}-${Date.now()}`;
  await tmux(['load-buffer', '-b', buffer, '-'], line.replace(/[\x00-\x1f\x7f-\x9f]+/g, ' '));
  await tmux(['paste-buffer', '-p', '-r', '-d', '-b', buffer, '-t', id]);
  await delay(PASTE_SETTLES);
  await tmux(['send-keys', '-t', id, 'Enter']);
}

export async function jumpToPane(id: string, server?: string): Promise<void> {
  await findPane(id, server);
  await tmux(['select-window', '-t', id, ';', 'select-pane', '-t', id]);
  // Only a pane in another session needs this, and it fails where no client is attached.
  await tmux(['switch-client', '-t', id]).catch(() => undefined);
}
