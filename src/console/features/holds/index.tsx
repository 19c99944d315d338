import type { ReactElement } from 'react';
import { lapseOf, releaseAsLead } from '../../../actions/holds.ts';
import type { Board } from '../../../board/board.ts';
import { duration } from '../../../platform/time.ts';
import type { Hold } from '../../../protocols/holds/hold.ts';
import { selectionIn } from '../../components/cursor.ts';
import { Confirm } from '../../components/Dialog.tsx';
import { List } from '../../components/List.tsx';
import { isShort, Pane, useRoom } from '../../components/Pane.tsx';
import { Panes } from '../../components/Panes.tsx';
import { cell, Fact, Row } from '../../components/Row.tsx';
import { ago, widest } from '../../phrases.ts';
import { selected, type Subject } from '../../subject.ts';
import { useUi, type Feature, type Ui } from '../../ui.ts';
import { AgentsPane } from '../agents/AgentsPane.tsx';
import { NeedsPane } from '../needs/NeedsPane.tsx';
import { treeOf } from './tree.ts';

function overlapsOf({ incursions }: Board, hold: Hold): Hold[] {
  return incursions.flatMap(({ held, invading }) =>
    [held === hold ? invading : [], invading === hold ? held : []].flat(),
  );
}

function timeLeft({ expiresAt }: Hold, now: number): string {
  if (expiresAt === null) return '';
  return expiresAt > now ? `${duration(expiresAt - now)} left` : 'expired';
}

function subjectOf(hold: Hold, { board, now }: Ui): Subject {
  const body = (
    <>
      <Fact label="held by">{`${hold.agent}, as a ${hold.source.replace('_', ' ')}, taken ${ago(now, hold.since)}`}</Fact>
      <Fact label="task">{hold.task}</Fact>
      <Fact label="time">{timeLeft(hold, now)}</Fact>
      <Fact label="stale" tone="warning">
        {lapseOf(board, hold)}
      </Fact>
      <Fact label="overlaps" tone="danger">
        {overlapsOf(board, hold)
          .map(({ agent, scope }) => `${agent}'s ${scope}`)
          .join('\n')}
      </Fact>
    </>
  );
  return { hold, agent: hold.agent, detail: { title: hold.scope, body } };
}

function HoldsPane(): ReactElement {
  const ui = useUi();
  const { board, now } = ui;
  const { width } = useRoom();
  const tree = treeOf(board.holds);
  const pathWidth = widest(
    tree.map(({ label }) => label),
    Math.floor(width * 0.45),
  );
  const agentWidth = widest(
    board.holds.map(({ agent }) => agent),
    12,
  );
  return (
    <Pane title={`Holds · ${board.holds.length}`}>
      <List
        selection={selectionIn(ui, 'holds', tree, ({ path, hold }) => `${path} ${hold?.agent ?? ''}`)}
        subjectOf={({ hold }) => (hold ? subjectOf(hold, ui) : {})}
        whenEmpty="Nobody holds anything. Agents take paths with popcorn agent reserve."
      >
        {({ label, hold }) => {
          if (!hold) return <Row cells={[]} text={label} tone="muted" />;
          const others = overlapsOf(board, hold).map(({ agent }) => agent);
          const cells = [
            cell(label, pathWidth),
            cell(hold.agent, agentWidth),
            width >= 70 && cell(hold.source.replace('_', ' '), 11, 'muted'),
            width >= 70 && cell(timeLeft(hold, now), 10, 'muted'),
            board.incursions.some(({ invading }) => invading === hold) &&
              cell('INVADING', undefined, 'danger'),
            lapseOf(board, hold) !== null && cell('STALE', undefined, 'warning'),
          ];
          return (
            <Row cells={cells} text={others.length > 0 ? `overlaps ${others.join(', ')}` : ''} tone="muted" />
          );
        }}
      </List>
    </Pane>
  );
}

function Holds(): ReactElement {
  const lists = isShort(useUi().size) ? [] : [{ panes: ['agents'] }, { panes: ['needs'] }];
  return (
    <Panes
      panes={{ holds: <HoldsPane />, agents: <AgentsPane />, needs: <NeedsPane /> }}
      bands={[{ panes: ['holds'], grow: 1, least: 6 }, ...lists]}
    />
  );
}

function confirmRelease(ui: Ui, subject: Subject): void {
  const hold = selected(subject.hold, 'a hold');
  const place = { root: ui.root, team: ui.board.files.team };
  ui.open(
    <Confirm
      title="Release a hold"
      question={`End ${hold.agent}'s hold on ${hold.scope}? It will be told.`}
      onYes={() => releaseAsLead(place, hold).then(() => `Released ${hold.scope}.`)}
    />,
  );
}

export const holds: Feature = {
  views: [
    {
      id: 'holds',
      name: 'Holds',
      key: '5',
      isUsed: (board) => board.holds.some(({ source }) => source !== 'write_set'),
      Component: Holds,
    },
  ],
  commands: [
    {
      id: 'release-hold',
      keys: ['u'],
      does: 'Release the selected hold',
      group: 'Reaching agents',
      view: 'holds',
      writes: true,
      needs: 'project',
      hint: 'release',
      isAbout: ({ hold }) => hold !== undefined,
      run: confirmRelease,
    },
  ],
};
