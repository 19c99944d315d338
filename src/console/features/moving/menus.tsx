import type { ReactElement } from 'react';
import { groupBy } from '../../../platform/lists.ts';
import { Menu, type MenuAction } from '../../components/Menu.tsx';
import { cell, Row, Section } from '../../components/Row.tsx';
import { Text } from '../../components/Text.tsx';
import { offered } from '../../input/keymap.ts';
import { keyLabel } from '../../input/keys.ts';
import { LIVENESS, widest } from '../../phrases.ts';
import type { Subject } from '../../subject.ts';
import { useUi, type Ui } from '../../ui.ts';
import { MARKS } from '../replay/ScrubBar.tsx';

const KEYS_WIDTH = 11;

export function Help(): ReactElement {
  const ui = useUi();
  const used = ui.features
    .flatMap(({ views = [] }) => views)
    .filter(({ id, isUsed }) => id === ui.state.view || isUsed(ui.board));
  const commands = ui.commands.filter(
    (command) =>
      ui.withheld(command) === null &&
      (command.view === undefined || used.some(({ id }) => id === command.view)),
  );
  const signs = [...Object.entries(LIVENESS), ...(ui.source.player ? Object.entries(MARKS) : [])];
  return (
    <>
      {[...groupBy(commands, ({ group }) => group)].map(([group, own], index) => (
        <Section key={group} title={group} isFirst={index === 0}>
          {own.map(({ id, keys, does }) => (
            <Row
              key={id}
              cells={[cell(keys.map(keyLabel).join(' '), KEYS_WIDTH, 'key')]}
              text={does}
              isWhole
            />
          ))}
        </Section>
      ))}
      <Section title="Signs">
        {signs.map(([meaning, { text, tone }]) => (
          <Row key={meaning} cells={[cell(text, KEYS_WIDTH, tone)]} text={meaning} />
        ))}
      </Section>
    </>
  );
}

export function openPalette(ui: Ui, subject: Subject): void {
  const choices = offered(ui)
    .filter(({ run }) => run)
    .map(({ id, does }) => ({
      text: `${does} (${id})`,
      aside: <Text tone="key">{ui.keyOf(id)}</Text>,
      action: { label: 'run', closes: true, run: (now: Ui) => now.perform(id, subject) },
    }));
  ui.open(<Menu title="Commands" isSearchable choices={choices} />);
}

export function openTeams(ui: Ui): void {
  const { teams, files } = ui.board;
  const nameWidth = widest(
    teams.map(({ name }) => name),
    30,
  );
  const show = (team: string | null): MenuAction => ({
    label: 'show',
    closes: true,
    run: () => ui.source.live?.show(team),
  });
  const choices = teams.map(({ name, isActive, isClosed }) => ({
    cells: [cell(name, nameWidth)],
    text: isActive ? 'active' : isClosed ? 'closed' : 'not active',
    tone: isActive ? ('good' as const) : ('muted' as const),
    // Picking the active team goes back to following whichever is active.
    action: show(isActive ? null : name),
  }));
  const follow = { text: 'Whichever is active', action: show(null) };
  ui.open(
    <Menu
      title="Teams"
      startAt={teams.findIndex(({ name }) => name === files.team)}
      choices={[...choices, follow]}
    />,
  );
}
