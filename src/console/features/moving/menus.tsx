import { Box } from 'ink';
import type { ReactElement } from 'react';
import { groupBy } from '../../../platform/lists.ts';
import { InRoom, useRoom } from '../../components/Pane.tsx';
import { Menu, type MenuAction } from '../../components/Menu.tsx';
import { cell, Row, Section } from '../../components/Row.tsx';
import { Text } from '../../components/Text.tsx';
import { offered } from '../../input/keymap.ts';
import { keyLabel } from '../../input/keys.ts';
import { LIVENESS, widest } from '../../phrases.ts';
import type { Subject } from '../../subject.ts';
import { useUi, type Ui } from '../../ui.ts';
import { MARKS } from '../replay/ScrubBar.tsx';

const KEYS_WIDTH = 9;
const COLUMN = 58;

export function Help(): ReactElement {
  const ui = useUi();
  const room = useRoom();
  const used = ui.features
    .flatMap(({ views = [] }) => views)
    .filter(({ id, isUsed }) => id === ui.state.view || isUsed(ui.board));
  const commands = ui.commands.filter(
    (command) =>
      ui.withheld(command) === null &&
      (command.view === undefined || used.some(({ id }) => id === command.view)),
  );
  const signs = [...Object.entries(LIVENESS), ...(ui.source.player ? Object.entries(MARKS) : [])];
  const lines = [
    ...commands.map(({ group, keys, does }) => ({
      group,
      first: cell(keys.map(keyLabel).join(' '), KEYS_WIDTH, 'key'),
      text: does,
    })),
    ...signs.map(([meaning, { text, tone }]) => ({
      group: 'Signs',
      first: cell(text, KEYS_WIDTH, tone),
      text: meaning,
    })),
  ];
  const groups = [...groupBy(lines, ({ group }) => group)];
  const count = Math.max(1, Math.floor(room.width / COLUMN));
  const width = Math.floor(room.width / count);
  const inOrder = groups.flatMap(([, own]) => own);
  // A group goes in the column where its middle line would fall.
  const columns = groupBy(groups, ([, own]) => {
    const middle = inOrder.findIndex((line) => line === own[0]) + own.length / 2;
    return Math.floor((middle / inOrder.length) * count);
  });
  return (
    <Box>
      {[...columns].map(([column, own]) => (
        <Box key={column} flexDirection="column" width={width} paddingRight={count > 1 ? 2 : 0}>
          <InRoom width={width - 2} height={room.height}>
            {own.map(([group, rows], index) => (
              <Section key={group} title={group} isFirst={index === 0}>
                {rows.map(({ first, text }) => (
                  <Row key={text} cells={[first]} text={text} isWhole />
                ))}
              </Section>
            ))}
          </InRoom>
        </Box>
      ))}
    </Box>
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
