import type { ReactElement } from 'react';
import { GATE_NAMES } from '../../../protocols/loop/summary.ts';
import { cell, List, Pane, Panes, Scroll, selectionIn } from '../../components/index.ts';
import { age } from '../../phrases.ts';
import { useUi } from '../../ui.ts';
import { DocumentPane } from './DocumentPane.tsx';
import { Progress, STATE_TONES, subjectOf, Summary } from './Summary.tsx';

export function Loops(): ReactElement {
  const ui = useUi();
  const { loops } = ui.board;
  const selection = selectionIn(ui, 'loops', loops, ({ id }) => id);
  const loop = selection.item;
  // Code needs the room, so the whole summary stands beside it only on a wide screen.
  const isWide = ui.size.columns >= 110;
  const list = (
    <Pane title={`Loops · ${loops.length}`}>
      <List
        selection={selection}
        height={Math.ceil(ui.size.rows / (isWide ? 5 : 8))}
        isTable
        subjectOf={subjectOf}
        whenEmpty={`No loops. Start one with ${ui.keyOf('loop-start') ?? 'popcorn loop start'}.`}
      >
        {({ id, gate, state, since, objective }) => ({
          cells: [
            cell(id),
            cell(gate === 'done' ? '' : GATE_NAMES[gate]),
            cell(state, STATE_TONES[state]),
            cell(age(ui.now, since), 'muted'),
          ],
          text: objective,
          tone: 'muted',
          fit: isWide ? undefined : 'line',
        })}
      </List>
    </Pane>
  );
  const summary = loop && (
    <Pane title={loop.id} subject={subjectOf(loop)}>
      <Scroll key={loop.id}>{isWide ? <Summary loop={loop} /> : <Progress loop={loop} />}</Scroll>
    </Pane>
  );
  const below = isWide
    ? [{ panes: ['loop', 'document'], widths: [1, 2], grow: 1, least: 4 }]
    : [
        { panes: ['loop'], least: 2 },
        { panes: ['document'], grow: 1, least: Math.floor(ui.size.rows / 3) },
      ];
  const needsList = isWide || loops.length !== 1;
  return (
    <Panes
      panes={{ loops: needsList && list, document: loop && <DocumentPane loop={loop} />, loop: summary }}
      bands={[{ panes: ['loops'] }, ...below]}
    />
  );
}
