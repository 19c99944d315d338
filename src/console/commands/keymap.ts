import { configPath, type Config } from '../../platform/config.ts';
import { Refusal } from '../../platform/errors.ts';
import { isKeyName } from '../terminal/keys.ts';
import type { App } from '../app.ts';
import type { Command } from './command.ts';
import { LEADING } from './leading.ts';
import { LOOPS } from './loops.ts';
import { MOVING } from './moving.ts';
import { REPLAY } from './replay.ts';

export const COMMANDS: readonly Command[] = [...REPLAY, ...LEADING, ...LOOPS, ...MOVING];

const LABELS: Partial<Record<string, string>> = {
  up: '↑',
  down: '↓',
  left: '←',
  right: '→',
  escape: 'Esc',
  pageup: 'PgUp',
  pagedown: 'PgDn',
  'shift+tab': 'S-Tab',
};

export function keyLabel(key: string): string {
  if (key.startsWith('ctrl+')) return `^${key.slice(5).toUpperCase()}`;
  return LABELS[key] ?? (/^[a-z]{2}/.test(key) ? key.charAt(0).toUpperCase() + key.slice(1) : key);
}

/** Why the command is not on offer at all, or null. */
export function withheld({ writes, needs }: Command, { isReadOnly, source, board }: App): string | null {
  if (writes && isReadOnly) return source.player ? 'A replay is read-only.' : 'The console is read-only.';
  if (needs === 'replay' && !source.player) return 'That works only in a replay.';
  if (needs === 'project' && !source.live) return 'That does not work in a replay.';
  if (needs === 'team' && !board.session) return 'There is no team. Start one with: popcorn init TEAM';
  return needs === 'team' && writes && board.session?.isClosed ? 'This team is closed.' : null;
}

/** The table of commands, with the user's own keys. */
export class Keymap {
  readonly #keys = new Map(COMMANDS.map(({ id, keys }) => [id, keys]));

  constructor(chosen: Config['keys']) {
    const refuse = (id: string, fault: string): never => {
      throw new Refusal(`${configPath()}: keys.${id} ${fault}.`);
    };
    for (const [id, value] of Object.entries(chosen)) {
      const keys = [value].flat();
      const unknown = keys.find((key) => !isKeyName(key));
      if (!this.#keys.has(id)) refuse(id, 'is not a command. The palette, on the : key, shows their names');
      if (unknown !== undefined) {
        refuse(
          id,
          `has "${unknown}", which is not a key. Use a character, or a name such as enter, pageup or ctrl+n`,
        );
      }
      this.#keys.set(id, keys);
    }
    for (const command of COMMANDS.filter(({ id }) => Object.hasOwn(chosen, id))) {
      const isRival = (other: Command): boolean =>
        other !== command &&
        other.view === command.view &&
        (other.needs === 'replay') === (command.needs === 'replay');
      const rival = COMMANDS.find(
        (other) => isRival(other) && this.#keysOf(other).some((key) => this.#keysOf(command).includes(key)),
      );
      if (rival) refuse(command.id, `takes a key of ${rival.id}. Give ${rival.id} another key too`);
    }
  }

  #keysOf({ id }: Command): readonly string[] {
    return this.#keys.get(id) ?? [];
  }

  labels(command: Command): string[] {
    return this.#keysOf(command).map(keyLabel);
  }

  byId(id: string): Command {
    const command = COMMANDS.find((each) => each.id === id);
    if (!command) throw new Error(`There is no command ${id}.`);
    return command;
  }

  offered(app: App, { inAnyView = false } = {}): Command[] {
    const isInView = ({ view }: Command): boolean =>
      view === undefined ||
      view === app.view.id ||
      (inAnyView && app.usedViews.some(({ id }) => id === view));
    return COMMANDS.filter((command) => isInView(command) && withheld(command, app) === null);
  }

  /** The command on this key, even one that is withheld, so that the key can say why it does nothing. */
  commandFor(key: string, app: App): Command | undefined {
    const onKey = COMMANDS.filter(
      (command) => this.#keysOf(command).includes(key) && (command.needs !== 'replay' || app.source.player),
    );
    return onKey.find(({ view }) => view === app.view.id) ?? onKey.find(({ view }) => view === undefined);
  }
}
