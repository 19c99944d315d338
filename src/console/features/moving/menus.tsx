import { Box } from 'ink';
import type { ReactElement } from 'react';
import { groupBy } from '../../../platform/lists.ts';
import { cell, InRoom, Menu, Rows, Section, useRoom } from '../../components/index.ts';
import { offered, usedViews } from '../../input/keymap.ts';
import { keyLabel } from '../../input/keys.ts';
import { LIVENESS } from '../../phrases.ts';
import { HOME } from '../../store.ts';
import type { Subject } from '../../subject.ts';
import { useUi, type Ui } from '../../ui.ts';
import { MARKS } from '../replay/ScrubBar.tsx';

const COLUMN = 58;

export function Help(): ReactElement {
  const ui = useUi();
  const room = useRoom();
  const used = usedViews(ui).map(({ id }) => id);
  const signs = [...Object.entries(LIVENESS), ...(ui.source.player ? Object.entries(MARKS) : [])];
  const lines = [
    ...ui.commands
      .filter((command) => ui.withheld(command) === null && used.includes(command.view ?? HOME))
      .map(({ group, keys, does }) => ({
        group,
        cells: [cell(`${keys.map(keyLabel).join(' ')} `, 'key')],
        text: does,
      })),
    ...signs.map(([meaning, sign]) => ({ group: 'Signs', cells: [sign], text: meaning })),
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
                <Rows rows={rows} />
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
      aside: [cell(ui.keyOf(id), 'key')],
      action: { word: 'run', closes: true, run: (now: Ui) => now.perform(id, subject) },
    }));
  ui.open(<Menu title="Commands" isSearchable choices={choices} />);
}
