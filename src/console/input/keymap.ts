import { configPath, type Config } from '../../platform/config.ts';
import { Refusal } from '../../platform/errors.ts';
import { compareText, unique } from '../../platform/lists.ts';
import type { Subject } from '../subject.ts';
import type { Command, Feature, Ui, View } from '../ui.ts';
import { isKeyName } from './keys.ts';

export function viewsOf(features: readonly Feature[]): View[] {
  return features.flatMap(({ views = [] }) => views).sort((a, b) => compareText(a.key, b.key));
}

/** The views of the protocols that the project uses, and the one that is shown. */
export function usedViews({ features, state, board }: Ui): View[] {
  return viewsOf(features).filter(({ id, isUsed }) => id === state.view || isUsed(board));
}

function defaultCommands(features: readonly Feature[]): Command[] {
  return [
    ...features.flatMap((feature) => feature.commands ?? []),
    ...viewsOf(features).map(({ id, key, name, command }) => ({
      id: `view-${id}`,
      keys: [key],
      does: `Show ${name}`,
      group: 'Views',
      run: (ui: Ui) => ui.show(id),
      ...command,
    })),
  ];
}

function refuse(id: string, fault: string): never {
  throw new Refusal(`${configPath()}: keys.${id} ${fault}.`);
}

function clashes(one: Command, other: Command): boolean {
  const isSamePlace = one.view === other.view && (one.needs === 'replay') === (other.needs === 'replay');
  return one !== other && isSamePlace && one.keys.some((key) => other.keys.includes(key));
}

/** The table of commands, with the user's own keys. */
export function commandsOf(features: readonly Feature[], config: Config['keys'] = {}): Command[] {
  const defaults = defaultCommands(features);
  const chosen = new Map(Object.entries(config).map(([id, keys]) => [id, [keys].flat()]));
  for (const [id, keys] of chosen) {
    if (!defaults.some((command) => command.id === id)) {
      refuse(id, 'is not a command. The palette, on the : key, shows their names');
    }
    const unknown = keys.find((key) => !isKeyName(key));
    if (unknown !== undefined) {
      refuse(
        id,
        `has "${unknown}", which is not a key. Use a character, or a name such as enter, pageup or ctrl+n`,
      );
    }
  }
  const takes = (id: string, { view, needs }: Command): boolean => {
    const taker = defaults.find((command) => command.id === id);
    return (taker?.view ?? view) === view && (taker?.needs !== 'replay' || needs === 'replay');
  };
  // A default gives its key up, so that a config goes on working when a release adds commands.
  const commands = defaults.map((command) => {
    const taken = [...chosen].flatMap(([id, keys]) => (takes(id, command) ? keys : []));
    return { ...command, keys: chosen.get(command.id) ?? command.keys.filter((key) => !taken.includes(key)) };
  });
  for (const command of commands.filter(({ id }) => chosen.has(id))) {
    const rival = commands.find((other) => clashes(command, other));
    if (rival) refuse(command.id, `takes a key of ${rival.id}. Give one of them another`);
  }
  return commands;
}

/** The commands on a key, the most particular first. One that is withheld is among them, to say why it does nothing. */
export function commandsOn(key: string, { commands, source, state }: Ui, subject: Subject): Command[] {
  const onKey = commands.filter(
    ({ keys, needs, view = state.view }) =>
      keys.includes(key) && view === state.view && (needs !== 'replay' || source.player),
  );
  return [
    ...onKey.filter(({ view }) => view !== undefined),
    ...onKey.filter(({ needs, isAbout }) => needs === 'replay' || isAbout?.(subject)),
    ...onKey.filter(({ isAbout }) => !isAbout),
    ...onKey,
  ];
}

/** The commands that can run in this view. */
export function offered(ui: Ui): Command[] {
  return ui.commands.filter(
    (command) => (command.view ?? ui.state.view) === ui.state.view && ui.withheld(command) === null,
  );
}

/** The commands that suit the view and what has the focus, the most particular first. */
export function aptCommands(ui: Ui, subject: Subject, isHandled?: (id: string) => boolean): Command[] {
  const commands = offered(ui).filter(
    ({ id, hint, hintedIn, run, isAbout, isApt }) =>
      hint &&
      (hintedIn?.includes(ui.state.view) ?? true) &&
      (run ?? isHandled?.(id)) &&
      (isAbout?.(subject) ?? true) &&
      (isApt?.(ui, subject) ?? true),
  );
  const isShadowed = ({ keys: [key = ''], view, run }: Command): boolean =>
    run !== undefined && view === undefined && commandsOn(key, ui, subject)[0]?.view !== undefined;
  const usable = commands.filter((command) => !isShadowed(command));
  return unique([...usable.filter(({ view, run }) => view ?? !run), ...usable]);
}
