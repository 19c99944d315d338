import { isEmpty, type Board } from '../board/board.ts';
import { paragraph } from './terminal/line.ts';
import type { Band, Shape } from './layout.ts';
import type { Look } from './look.ts';
import { textRows, type Pane } from './pane.ts';
import { advicePane } from './panes/advice.ts';
import { agentsPane } from './panes/agents.ts';
import { timelinePane } from './panes/entries.ts';
import { holdsPane } from './panes/holds.ts';
import { loopPanes } from './panes/loops.ts';
import { mailPanes } from './panes/mail.ts';
import { messagesPane } from './panes/messages.ts';
import { needsPane } from './panes/needs.ts';
import { seatHolder, seatPane } from './panes/seat.ts';
import { taskPanes } from './panes/tasks.ts';

export interface Arrangement {
  readonly bands: readonly Band[];
  /** The order for Tab, starting with the pane that has the focus at first. One that is in no band fills the screen while it has the focus. */
  readonly order: readonly Pane[];
}

export interface View {
  readonly id: string;
  readonly name: string;
  /** A project sees only the views of the protocols that it uses. */
  readonly isUsed: (board: Board) => boolean;
  readonly arrange: (look: Look, shape: Shape) => Arrangement;
}

const stacked = (...panes: Pane[]): Band[] => panes.map((pane) => ({ panes: [pane] }));
const only = (pane: Pane): Arrangement => ({ bands: stacked(pane), order: [pane] });

const WELCOME = `No session here yet. This screen will show one as soon as it starts.

Start a team:   popcorn init TEAM
Try it first:   popcorn demo

For agents that work alone, see popcorn agent, comms and loop.`;

function withoutTeam(look: Look): Arrangement {
  if (isEmpty(look.board)) {
    return only({
      id: 'welcome',
      title: ['Waiting'],
      rows: (width) => textRows(paragraph(WELCOME, width)),
      whenEmpty: '',
    });
  }
  const [needs, agents, timeline] = [needsPane(look), agentsPane(look), timelinePane(look)];
  const lists = look.board.agents.length > 0 ? [needs, agents] : [needs];
  return { bands: stacked(...lists, timeline), order: [...lists, timeline] };
}

function pair(look: Look, shape: Shape): Arrangement {
  const { session } = look.board;
  if (!session) return withoutTeam(look);
  const { isNarrow, isShort, columns, rows } = shape;
  const [driver, navigator] = [seatPane(look, session, 'driver'), seatPane(look, session, 'navigator')];
  const advisor = seatHolder(session, 'advisor') ? [seatPane(look, session, 'advisor')] : [];
  const [advice, agents, needs] = [advicePane(look, session), agentsPane(look), needsPane(look)];
  const order = [advice, agents, needs, driver, navigator, ...advisor];
  const small = advisor.map((pane) => ({ ...pane, wants: 5 }));
  if (isNarrow) {
    return {
      bands: stacked(needs, advice, driver, navigator, ...(rows >= 44 ? small : []), agents),
      order: [advice, driver, navigator, ...advisor, agents, needs],
    };
  }
  if (isShort) {
    return {
      bands: [
        { panes: [driver, navigator] },
        {
          panes:
            columns >= 120 ? [needs, advice, agents] : [needs, look.focus === 'agents' ? agents : advice],
        },
      ],
      order,
    };
  }
  const seats: Band[] =
    columns >= 170
      ? [{ panes: [driver, navigator, ...advisor] }]
      : [{ panes: [driver, navigator] }, ...(rows >= 34 ? stacked(...small) : [])];
  return { bands: [...seats, { panes: [advice, agents] }, { panes: [needs] }], order };
}

export const VIEWS: readonly View[] = [
  { id: 'pair', name: 'Pair', isUsed: () => true, arrange: pair },
  {
    id: 'tasks',
    name: 'Tasks',
    isUsed: ({ session }) => session !== null,
    arrange(look, shape) {
      if (!look.board.session) return withoutTeam(look);
      const panes = taskPanes(look, look.board.session);
      return { bands: shape.isNarrow ? stacked(...panes) : [{ panes }], order: panes };
    },
  },
  {
    id: 'timeline',
    name: 'Timeline',
    isUsed: (board) => !isEmpty(board),
    arrange: (look) => only(timelinePane(look)),
  },
  {
    id: 'messages',
    name: 'Messages',
    isUsed: ({ messages }) => messages.length > 0,
    arrange: (look) => only(messagesPane(look)),
  },
  {
    id: 'holds',
    name: 'Holds',
    isUsed: ({ holds }) => holds.some(({ source }) => source !== 'write_set'),
    arrange(look, { isShort }) {
      const order = [holdsPane(look), agentsPane(look), needsPane(look)];
      return { bands: stacked(...order.slice(0, isShort ? 1 : 3)), order };
    },
  },
  {
    id: 'mail',
    name: 'Mail',
    isUsed: ({ mail }) => mail.mailboxes.length > 0,
    arrange(look, { isNarrow }) {
      const { threads, entry, risks } = mailPanes(look);
      return {
        bands: [...(isNarrow ? stacked(threads, entry) : [{ panes: [threads, entry] }]), ...stacked(risks)],
        order: [threads, entry, risks],
      };
    },
  },
  {
    id: 'loops',
    name: 'Loops',
    isUsed: ({ loops }) => loops.length > 0,
    arrange(look, { isNarrow }) {
      const { list, summary, text } = loopPanes(look);
      return {
        bands: isNarrow
          ? stacked(list, { ...summary, wants: 5 }, text)
          : [...stacked(list), { panes: [summary, text], weights: [2, 3] }],
        order: [list, text, summary],
      };
    },
  },
];
