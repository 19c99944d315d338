import { boardAt, type Board } from '../board/board.ts';
import { NO_FILTER, type TimelineFilter } from '../board/timeline.ts';
import type { Session } from '../protocols/pairing/session.ts';
import type { Team } from '../protocols/pairing/teams.ts';
import type { Config } from '../platform/config.ts';
import { messageOf, Refusal } from '../platform/errors.ts';
import { SECOND } from '../platform/time.ts';
import type { Input } from './terminal/keys.ts';
import { paragraph, type Styled } from './terminal/line.ts';
import type { Size } from './terminal/painter.ts';
import type { Command } from './commands/command.ts';
import { Keymap, withheld } from './commands/keymap.ts';
import type { Dialog } from './dialogs/dialog.ts';
import { Reader } from './dialogs/reader.ts';
import { Navigation } from './navigation.ts';
import type { Subject } from './pane.ts';
import type { Source } from './source.ts';
import { VIEWS, type View } from './views.ts';

/** What the console needs from the terminal that it runs in. */
export interface Host {
  readonly size: Size;
  /** Something on the screen may have changed. */
  invalidate(): void;
  repaint(): void;
  send(sequence: string): void;
  edit(path: string): Promise<void>;
  suspend(): Promise<void>;
  quit(): void;
}

const MESSAGE_STAYS = 8 * SECOND;

/** The console's state, and the one place where input becomes commands. */
export class App {
  readonly source: Source;
  readonly host: Host;
  readonly config: Config;
  readonly isReadOnly: boolean;
  readonly keymap: Keymap;
  readonly navigation = new Navigation(this);
  filter: TimelineFilter = NO_FILTER;
  /** The loop's document that the lead has turned to. */
  document: string | null = null;
  #dialogs: Dialog[] = [];
  #message: (Styled & { readonly at: number }) | null = null;
  #board: Board;

  constructor(source: Source, host: Host, config: Config, isReadOnly: boolean) {
    this.source = source;
    this.host = host;
    this.config = config;
    this.isReadOnly = isReadOnly || source.live === null;
    this.keymap = new Keymap(config.keys);
    this.#board = boardAt(source.files, source.now);
  }

  get board(): Board {
    return this.#board;
  }

  /** Brings the board up to the source's files and clock. */
  update(): void {
    const { files, now } = this.source;
    if (files !== this.#board.files || now !== this.#board.now) this.#board = boardAt(files, now);
  }

  get view(): View {
    return this.navigation.view;
  }

  get usedViews(): View[] {
    return VIEWS.filter((view) => view === this.view || view.isUsed(this.board));
  }

  get root(): string {
    if (!this.source.live) throw new Refusal('A replay has no project.');
    return this.source.live.root;
  }

  get session(): Session {
    if (!this.board.session) throw new Refusal('There is no team.');
    return this.board.session;
  }

  get team(): Team {
    return { root: this.root, team: this.session.team };
  }

  get dialog(): Dialog | undefined {
    return this.#dialogs.at(-1);
  }

  get message(): Styled | null {
    return this.#message && Date.now() - this.#message.at < MESSAGE_STAYS ? this.#message : null;
  }

  /** The first key of a command, or null when it is not on offer. */
  keyOf(id: string): string | null {
    const command = this.keymap.byId(id);
    return withheld(command, this) === null ? (this.keymap.labels(command)[0] ?? null) : null;
  }

  open(dialog: Dialog): void {
    this.#dialogs.push(dialog);
  }

  close(dialog: Dialog): void {
    this.#dialogs = this.#dialogs.filter((each) => each !== dialog);
  }

  isOpen(dialog: Dialog): boolean {
    return this.#dialogs.includes(dialog);
  }

  /** Narrows the Timeline, and shows it. */
  setFilter(change: Partial<TimelineFilter>): void {
    this.filter = { ...this.filter, ...change };
    this.navigation.showRow('timeline', 'timeline', undefined);
  }

  tell(text: string, tone: Styled['tone'] = 'good'): void {
    // Nothing that matters may be lost to a narrow footer.
    const isCut = text.length > this.host.size.columns - 2 && tone !== 'good';
    if (isCut) {
      this.open(
        new Reader(this, {
          title: tone === 'danger' ? 'Not done' : 'Note',
          lines: (width) => paragraph(text, width, tone),
        }),
      );
    } else this.#message = text === '' ? null : { text, tone, at: Date.now() };
    this.host.invalidate();
  }

  /** Reports an action's result, together with what it changed. */
  done(message: string): void {
    this.source.live?.refresh();
    this.tell(message);
  }

  /** Runs an action, which may be async, and shows its message or why it failed. */
  attempt(action: () => unknown): void {
    const fail = (error: unknown): void => this.tell(messageOf(error), 'danger');
    try {
      const result = action();
      if (result instanceof Promise) {
        result.then((value: unknown) => this.done(typeof value === 'string' ? value : ''), fail);
      } else if (typeof result === 'string') this.tell(result);
    } catch (error) {
      fail(error);
    }
  }

  perform(command: Command, subject: Subject): void {
    const reason = withheld(command, this);
    if (reason === null) this.attempt(() => command.run(this, subject));
    else this.tell(reason, 'warning');
  }

  handle(input: Input): void {
    const { dialog } = this;
    this.#message = null;
    this.update();
    const name = input.type === 'key' ? input.name : '';
    // These work whatever is open.
    const command =
      dialog && !['ctrl+c', 'ctrl+z', 'ctrl+l'].includes(name)
        ? undefined
        : this.keymap.commandFor(name, this);
    if (command) this.perform(command, this.navigation.subject);
    else if (input.type === 'mouse') {
      if (!dialog) this.navigation.point(input);
      else if (input.action !== 'click') {
        dialog.press({ type: 'key', name: input.action === 'wheel-up' ? 'up' : 'down' });
      }
    } else if (dialog && name === 'escape') {
      this.close(dialog);
      dialog.cancel?.();
    } else if (input.type !== 'caught-up') this.attempt(() => dialog?.press(input));
    this.host.invalidate();
  }
}
