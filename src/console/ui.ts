import { createContext, use, type ComponentType, type Dispatch, type ReactElement } from 'react';
import type { Board } from '../board/board.ts';
import type { Config } from '../platform/config.ts';
import type { Session } from '../protocols/pairing/session.ts';
import type { Team } from '../protocols/pairing/teams.ts';
import type { Need } from '../protocols/report.ts';
import type { Source } from './source.ts';
import type { Action, Setting, State } from './store.ts';
import type { Subject } from './subject.ts';
import type { Size } from './terminal/painter.ts';
import type { Tone } from './terminal/theme.ts';

/** A part of the console. Each is listed once, in features/index.ts. */
export interface Feature {
  readonly views?: readonly View[];
  readonly commands?: readonly Command[];
  /** The dialog that Enter opens for a subject, in place of the row's own detail. */
  readonly dialogFor?: (subject: Subject, ui: Ui) => ReactElement | undefined;
  /** Drawn below every detail. It draws nothing for a subject that is not its own. */
  readonly Section?: ComponentType<{ readonly subject: Subject }>;
  /** Always mounted, for its effects. */
  readonly Background?: ComponentType;
}

export interface View {
  readonly id: string;
  readonly name: string;
  readonly key: string;
  /** Where the command on that key differs from other views'. */
  readonly command?: Partial<Command>;
  /** A project sees only the views of the protocols that it uses. */
  readonly isUsed: (board: Board) => boolean;
  readonly Component: ComponentType;
}

/** One row of the table from which dispatch, the footer, help, the palette and the manual are all made. */
export interface Command {
  /** Its name in the config file, and the action of the remedies that it carries out. */
  readonly id: string;
  readonly keys: readonly string[];
  readonly does: string;
  readonly group: string;
  /** A word for the footer. */
  readonly hint?: string;
  /** In which views the footer shows it, and when, if not always. */
  readonly hintedIn?: readonly string[];
  readonly isApt?: (ui: Ui, subject: Subject) => boolean;
  /** The subjects that it acts on. For them it is hinted, and comes before any other command on its key. */
  readonly isAbout?: (subject: Subject) => boolean;
  /** What Needs you calls it as the remedy of this need, if not its hint. */
  readonly remedy?: (need: Need) => string;
  /** It changes something, so `--read-only` and replays do not offer it. */
  readonly writes?: boolean;
  readonly needs?: 'team' | 'project' | 'replay';
  /** It works only in this view, where it comes before any other command on its key. */
  readonly view?: string;
  /**
   * A string that it gives, or resolves to, is shown. So is a refusal.
   * Without this, it is left to the component that has the focus: see useCommands.
   */
  readonly run?: (ui: Ui, subject: Subject) => unknown;
}

export function inGroup(
  group: string,
  shared: Partial<Command>,
  commands: readonly Omit<Command, 'group'>[],
): Command[] {
  return commands.map((command) => ({ ...shared, ...command, group }));
}

/** What the console needs from the terminal that it runs in. */
export interface Host {
  /** Called with each board that has been drawn. */
  showing(board: Board): void;
  /** The source has changed, and the console is to be drawn again. */
  invalidate(): void;
  repaint(): void;
  send(sequence: string): void;
  edit(path: string): Promise<void>;
  /** Gives the terminal to another program until `borrow` settles. */
  lend(borrow: () => Promise<unknown>): Promise<void>;
  suspend(): Promise<void>;
  quit(): void;
}

/** What stays the same for as long as the console runs. */
export interface Setup {
  readonly source: Source;
  readonly host: Host;
  readonly config: Config;
  readonly features: readonly Feature[];
  /** Every command, with the user's own keys. */
  readonly commands: readonly Command[];
  readonly isReadOnly: boolean;
  /** It is only a picture, so it names no key and has no scrub bar. */
  readonly isPicture?: boolean;
}

/** The console at one moment, as components and commands see it. */
export interface Ui extends Setup {
  readonly board: Board;
  /** The board's time in coarse steps, so that all ages change together and seldom. */
  readonly now: number;
  readonly size: Size;
  readonly state: State;
  readonly dispatch: Dispatch<Action>;
  /** These three refuse where there is no project, or no team. */
  readonly root: string;
  readonly session: Session;
  readonly team: Team;
  /** Why the command is not on offer at all, or null. */
  withheld(command: Command): string | null;
  /** The label of a command's first key, or null when it is not on offer. */
  keyOf(command: string): string | null;
  perform(command: string, subject: Subject): void;
  /** Runs an action, which may be async, and shows its message or why it failed. */
  attempt(action: () => unknown): void;
  /** Reports an action's result, together with what it changed. */
  done(message: string): void;
  tell(text: string, tone?: Tone): void;
  open(dialog: ReactElement): void;
  show(view: string, pane?: string): void;
  get<Value>(setting: Setting<Value>): Value;
  set<Value>(setting: Setting<Value>, value: Value): void;
}

export const UiContext = createContext<Ui | null>(null);

export function useUi(): Ui {
  const ui = use(UiContext);
  if (!ui) throw new Error('This component belongs inside the console.');
  return ui;
}
