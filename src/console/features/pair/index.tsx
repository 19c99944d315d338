import type { ReactElement } from 'react';
import { isEmpty } from '../../../board/board.ts';
import { isNarrow, isShort, Panes, type Band } from '../../components/index.ts';
import { HOME } from '../../store.ts';
import { useUi, type Feature, type Ui } from '../../ui.ts';
import { AdvicePane } from '../advice/AdvicePane.tsx';
import { AgentsPane } from '../agents/AgentsPane.tsx';
import { NeedsPane } from '../needs/NeedsPane.tsx';
import { Welcome } from '../team/Welcome.tsx';
import { TimelinePane } from '../timeline/index.tsx';
import { Seat, seatHolder } from './Seat.tsx';

/** The main view of a project that has no team. */
export function WithoutTeam(): ReactElement {
  const { board } = useUi();
  if (isEmpty(board)) return <Panes panes={{ welcome: <Welcome /> }} />;
  return (
    <Panes
      panes={{
        needs: <NeedsPane />,
        agents: board.agents.length > 0 && <AgentsPane />,
        timeline: <TimelinePane />,
      }}
      bands={[{ panes: ['needs'] }, { panes: ['agents'] }, { panes: ['timeline'], grow: 1, least: 4 }]}
    />
  );
}

function bandsFor({ size, state, board }: Ui): Band[] {
  const { columns, rows } = size;
  const advice = { panes: ['advice'], isUrgent: board.attention.some(({ kind }) => kind === 'objection') };
  if (isNarrow(size)) {
    const seat = (pane: string): Band => ({ panes: [pane], grow: 1, least: Math.floor(rows / 8) });
    return [
      { panes: ['needs'] },
      advice,
      seat('driver'),
      seat('navigator'),
      ...(rows >= 44 ? [seat('advisor')] : []),
      { panes: ['agents'] },
    ];
  }
  const pair = { panes: ['driver', 'navigator'], grow: 3, least: Math.floor(rows / (rows >= 34 ? 3 : 4)) };
  if (isShort(size)) {
    const lists =
      columns >= 120 ? ['advice', 'agents'] : [state.focus[HOME] === 'agents' ? 'agents' : 'advice'];
    return [pair, { panes: ['needs', ...lists] }];
  }
  const advisor = rows >= 34 ? [{ panes: ['advisor'], grow: 1, least: 2 }] : [];
  const seats =
    columns >= 170 ? [{ ...pair, panes: [...pair.panes, 'advisor'], widths: [3, 3, 2] }] : [pair, ...advisor];
  return [
    ...seats,
    advice,
    { panes: ['agents', 'needs'], widths: columns >= 110 ? [5, 6] : [3, 5], least: 3 },
  ];
}

function Pair(): ReactElement {
  const ui = useUi();
  const { session } = ui.board;
  if (!session) return <WithoutTeam />;
  const seats = {
    driver: <Seat role="driver" />,
    navigator: <Seat role="navigator" />,
    advisor: seatHolder(session, 'advisor') && <Seat role="advisor" />,
  };
  const lists = { agents: <AgentsPane />, needs: <NeedsPane /> };
  const rest = isNarrow(ui.size) ? { ...seats, ...lists } : { ...lists, ...seats };
  return <Panes panes={{ advice: <AdvicePane />, ...rest }} bands={bandsFor(ui)} />;
}

export const pair: Feature = {
  views: [{ id: HOME, name: 'Pair', key: '1', isUsed: () => true, Component: Pair }],
};
