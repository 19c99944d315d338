import type { ReactElement } from 'react';
import { staleReason, releaseAsLead } from '../../../actions/holds.ts';
import type { Board } from '../../../board/board.ts';
import { duration } from '../../../platform/time.ts';
import { listed } from '../../../platform/words.ts';
import type { Hold } from '../../../protocols/holds/hold.ts';
import {
  cell,
  confirm,
  fact,
  isShort,
  List,
  Pane,
  Panes,
  Rows,
  selectionIn,
  useRoom,
  type Row,
} from '../../components/index.ts';
import { ago, joined } from '../../phrases.ts';
import { selected, type Subject } from '../../subject.ts';
import { useUi, type Feature, type Ui } from '../../ui.ts';
import { AgentsPane } from '../agents/AgentsPane.tsx';
import { NeedsPane } from '../needs/NeedsPane.tsx';
import { treeOf, type Branch } from './tree.ts';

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
  const overlaps = overlapsOf(board, hold).map(({ agent, scope }) => `${agent}'s ${scope}`);
  const rows = [
    fact('held by', `${hold.agent}, as a ${hold.source.replace('_', ' ')}, taken ${ago(now, hold.since)}`),
    fact('task', hold.task),
    fact('time', timeLeft(hold, now)),
    fact('stale', staleReason(board, hold), 'warning'),
    fact('overlaps', overlaps.join('\n'), 'danger'),
  ];
  return { hold, agent: hold.agent, detail: { title: hold.scope, body: <Rows rows={rows} /> } };
}

function HoldsPane(): ReactElement {
  const ui = useUi();
  const { board, now } = ui;
  const isWide = useRoom().width >= 70;
  function rowOf({ label, hold }: Branch): Row {
    if (!hold) return { cells: [cell(label, 'muted')] };
    const others = overlapsOf(board, hold).map(({ agent }) => agent);
    const isInvading = board.incursions.some(({ invading }) => invading === hold);
    const isStale = staleReason(board, hold) !== null;
    const kind = [hold.source.replace('_', ' '), timeLeft(hold, now)].map(
      (text) => isWide && cell(text, 'muted'),
    );
    return {
      cells: [cell(label), cell(hold.agent), ...kind],
      text: joined([
        isInvading && 'INVADING',
        isStale && 'STALE',
        others.length > 0 && `overlaps ${listed(others)}`,
      ]),
      tone: isInvading ? 'danger' : 'warning',
    };
  }
  return (
    <Pane title={`Holds · ${board.holds.length}`}>
      <List
        selection={selectionIn(
          ui,
          'holds',
          treeOf(board.holds),
          ({ path, hold }) => `${path} ${hold?.agent ?? ''}`,
        )}
        isTable
        subjectOf={({ hold }) => (hold ? subjectOf(hold, ui) : {})}
        whenEmpty="Nobody holds anything. Agents take paths with popcorn agent reserve."
      >
        {rowOf}
      </List>
    </Pane>
  );
}

function Holds(): ReactElement {
  const lists = isShort(useUi().size) ? [] : [{ panes: ['agents'] }, { panes: ['needs'], grow: 1, least: 3 }];
  const panes = { holds: <HoldsPane />, agents: <AgentsPane />, needs: <NeedsPane fills /> };
  return <Panes panes={panes} bands={[{ panes: ['holds'], isUrgent: true }, ...lists]} />;
}

function confirmRelease(ui: Ui, subject: Subject): void {
  const hold = selected(subject.hold, 'a hold');
  const place = { root: ui.root, team: ui.board.files.team };
  const question = `End ${hold.agent}'s hold on ${hold.scope}? It will be told.`;
  confirm(ui, 'Release a hold', question, () =>
    releaseAsLead(place, hold).then(() => `Released ${hold.scope}.`),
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
