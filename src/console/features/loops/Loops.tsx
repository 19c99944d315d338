import type { ReactElement } from 'react';
import { GATE_NAMES } from '../../../protocols/loop/summary.ts';
import { selectionIn } from '../../components/cursor.ts';
import { List } from '../../components/List.tsx';
import { Pane } from '../../components/Pane.tsx';
import { Panes } from '../../components/Panes.tsx';
import { cell, Row } from '../../components/Row.tsx';
import { Scroll } from '../../components/Scroll.tsx';
import { age, widest } from '../../phrases.ts';
import { useUi } from '../../ui.ts';
import { DocumentPane } from './DocumentPane.tsx';
import { STATE_TONES, Summary } from './Summary.tsx';

export function Loops(): ReactElement {
  const ui = useUi();
  const { loops } = ui.board;
  const selection = selectionIn(ui, 'loops', loops, ({ id }) => id);
  const loop = selection.item;
  const idWidth = widest(
    loops.map(({ id }) => id),
    24,
  );
  const list = (
    <Pane title={`Loops · ${loops.length}`}>
      <List
        selection={selection}
        height={Math.ceil(ui.size.rows / 8)}
        subjectOf={(each) => ({ loop: each.id, detail: { title: each.id, body: <Summary loop={each} /> } })}
        whenEmpty={`No loops. Start one with ${ui.keyOf('loop-start') ?? 'popcorn loop start'}.`}
      >
        {({ id, gate, state, since, objective }) => (
          <Row
            cells={[
              cell(id, idWidth),
              cell(GATE_NAMES[gate], 5),
              cell(state, 7, STATE_TONES[state]),
              cell(age(ui.now, since), 5, 'muted'),
            ]}
            text={objective}
            tone="muted"
          />
        )}
      </List>
    </Pane>
  );
  const summary = loop && (
    <Pane title={loop.id} subject={{ loop: loop.id }}>
      <Scroll key={loop.id}>
        <Summary loop={loop} />
      </Scroll>
    </Pane>
  );
  // Code needs the width, so the summary stands beside it only on a wide screen.
  const below =
    ui.size.columns >= 110
      ? [{ panes: ['loop', 'document'], widths: [1, 2], grow: 1, least: 4 }]
      : [
          { panes: ['loop'], grow: 1, least: 3 },
          { panes: ['document'], grow: 3, least: 3 },
        ];
  return (
    <Panes
      panes={{ loops: list, document: loop && <DocumentPane loop={loop} />, loop: summary }}
      bands={[{ panes: ['loops'] }, ...below]}
    />
  );
}
