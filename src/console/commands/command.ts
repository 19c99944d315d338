import type { App } from '../app.ts';
import type { Subject } from '../pane.ts';

/** One row of the table from which dispatch, the footer, help, the palette and the manual are all made. */
export interface Command {
  /** Its name in the config file. */
  readonly id: string;
  readonly keys: readonly string[];
  readonly does: string;
  readonly group: string;
  /** A word for the footer, and when to show it there. */
  readonly hint?: readonly [word: string, isApt?: (app: App, subject: Subject) => boolean];
  /** It changes something, so `--read-only` and replays do not offer it. */
  readonly writes?: boolean;
  readonly needs?: 'team' | 'project' | 'replay';
  /** It works only in this view, where it comes before any other command on its key. */
  readonly view?: string;
  /** A string that it gives, or resolves to, is shown. So is a refusal. */
  readonly run: (app: App, subject: Subject) => unknown;
}

export function inGroup(
  group: string,
  shared: Partial<Command>,
  commands: readonly Omit<Command, 'group'>[],
): Command[] {
  return commands.map((command) => ({ ...shared, ...command, group }));
}
