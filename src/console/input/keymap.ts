import { configPath, type Config } from '../../platform/config.ts';
import { Refusal } from '../../platform/errors.ts';
import { compareText } from '../../platform/lists.ts';
import type { Subject } from '../subject.ts';
import type { Command, Feature, Ui, View } from '../ui.ts';
import { isKeyName } from './keys.ts';

/** The commands of the first release. A config was written knowing their keys; a later command gives its key up. */
const FIRST_COMMANDS = new Set(
  `assign new-task nudge resolve retros close-check raise release abandon remedy pane bind brief post reply ack
  release-hold edit record review document approve merge reject finding resume abort view-pair view-tasks
  view-timeline view-messages view-holds view-mail view-loops next-pane previous-pane down up page-down page-up top
  bottom detail back zoom search filter teams palette help redraw suspend quit pause next-moment previous-moment
  faster slower forward rewind far-forward far-rewind step step-back start end skip-quiet`.split(/\s+/),
);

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
    ...viewsOf(features).map(({ id, key, name }) => ({
      id: `view-${id}`,
      keys: [key],
      does: `Show ${name}`,
      group: 'Views',
      run: (ui: Ui) => ui.show(id),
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
  const taken = [...chosen.values()].flat();
  const commands = defaults.map((command) => {
    const kept = command.keys.filter((key) => FIRST_COMMANDS.has(command.id) || !taken.includes(key));
    return { ...command, keys: chosen.get(command.id) ?? kept };
  });
  for (const command of commands.filter(({ id }) => chosen.has(id))) {
    const rival = commands.find((other) => clashes(command, other));
    if (rival) refuse(command.id, `takes a key of ${rival.id}. Give ${rival.id} another key too`);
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
