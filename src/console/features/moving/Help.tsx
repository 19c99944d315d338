import { Box } from 'ink';
import { useState, type ReactElement } from 'react';
import { isEmpty } from '../../../board/board.ts';
import { groupBy, unique } from '../../../platform/lists.ts';
import {
  cell,
  commandKey,
  Dialog,
  InRoom,
  Rows,
  Scroll,
  Section,
  useClose,
  useRoom,
  type Cell,
  type Row,
} from '../../components/index.ts';
import { aptCommands, offered, usedViews } from '../../input/keymap.ts';
import { keyLabel } from '../../input/keys.ts';
import { useCommands } from '../../input/listeners.ts';
import { LIVENESS } from '../../phrases.ts';
import type { Subject } from '../../subject.ts';
import { useUi, type Command, type Ui } from '../../ui.ts';
import { MARKS } from '../replay/ScrubBar.tsx';

const COLUMN = 58;
/** In less width than this, the essentials wrap and scroll. */
const ONE_LINE_EACH = 76;

function AllKeys(): ReactElement {
  const ui = useUi();
  const room = useRoom();
  const used = usedViews(ui).map(({ id }) => id);
  // A project is told only of the protocols that it uses. The palette has the rest.
  const unused = ui.features
    .filter(({ views }) => views?.every(({ id }) => !used.includes(id)))
    .flatMap(({ views = [], commands = [] }) => [
      ...views.map(({ id }) => `view-${id}`),
      ...commands.map(({ id }) => id),
    ]);
  const signs = [...Object.entries(LIVENESS), ...(ui.source.player ? Object.entries(MARKS) : [])];
  const lines = [
    ...ui.commands
      .filter(
        (command) => ui.withheld(command) === null && command.keys.length > 0 && !unused.includes(command.id),
      )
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

/** What is worth knowing in any view, once the view's own keys are named. */
const EVERYDAY = [
  'team-up',
  'nudge',
  'diff',
  'pane',
  'catch-up',
  'pause-team',
  'pause',
  'next-moment',
  'teams',
];

const PAIR_TERMS = {
  driver: 'Writes the code of a task, and submits it',
  navigator: 'Names the risks first (READY), then approves or advises',
  objection: 'Advice that blocks the task until it is answered',
  checks: "The team's verification, which popcorn runs on each submission",
  flag: 'A caveat to read before you merge. It blocks nothing',
};
/** By the view of the protocol that they belong to. */
const OTHER_TERMS: Partial<Record<string, Record<string, string>>> = {
  mail: { mailbox: 'Where independent agents write to each other, through git' },
  holds: { hold: 'Paths that an agent has taken, and others should leave alone' },
  loops: { loop: 'A cheap executor that you supervise through three gates' },
};

function termsOf(ui: Ui): Row[] {
  const terms = [
    ui.board.session !== null || isEmpty(ui.board) ? PAIR_TERMS : {},
    { nudge: 'Your word to an agent. Its answer is kept with it' },
    ...usedViews(ui).map(({ id }) => OTHER_TERMS[id] ?? {}),
  ];
  return terms
    .flatMap(Object.entries)
    .map(([term, text]) => ({ cells: [cell(term, 'strong')], text: String(text) }));
}

function commandsNow(ui: Ui, subject: Subject): Command[] {
  const { board } = ui;
  const named = (id: string): Command[] => offered(ui).filter((command) => command.id === id);
  const isUseful = (id: string): boolean =>
    id === 'team-up' ? !board.session : id === 'teams' || !isEmpty(board);
  return unique([
    ...(board.needs.length > 0 ? named('remedy') : []),
    ...aptCommands(ui, subject),
    ...EVERYDAY.filter(isUseful).flatMap(named),
  ]).filter(({ id }) => ui.keyOf(id) !== null);
}

function Essentials({ subject }: { subject: Subject }): ReactElement {
  const ui = useUi();
  const { width, height } = useRoom();
  const keys = (...ids: string[]): Cell => cell(ids.flatMap((id) => ui.keyOf(id) ?? []).join(' '), 'key');
  const views = usedViews(ui).map(
    ({ id, name }) => `${ui.keyOf(`view-${id}`) ?? ui.keyOf(id) ?? ''} ${name}`,
  );
  const always: Row[] = [
    { cells: [keys('next-pane', 'down', 'up')], text: 'Move between panes, and within one' },
    { cells: [keys('detail', 'back')], text: 'Show the selected row in full, and go back' },
    { cells: [keys('palette', 'quit')], text: 'Search all commands, and quit. The agents go on' },
    ...(views.length > 1 ? [{ cells: [cell('Views', 'muted')], text: views.join('  ') }] : []),
  ];
  const terms = termsOf(ui);
  const room = Math.max(4, height - always.length - terms.length - 1);
  const own = commandsNow(ui, subject)
    .slice(0, room)
    .map(({ id, does }) => ({ cells: [keys(id)], text: does }));
  const rows = [...own, ...always, { text: ' ' }, ...terms];
  return <Rows rows={rows.map((row) => (width >= ONE_LINE_EACH ? { ...row, fit: 'line' } : row))} />;
}

/** One screen of what matters here and now. Its own key again shows everything. */
export function Help({ subject }: { subject: Subject }): ReactElement {
  const ui = useUi();
  const [isAll, setIsAll] = useState(false);
  const turn = { word: isAll ? 'the essentials' : 'every key and sign', run: () => setIsAll(!isAll) };
  useCommands({ detail: useClose(), quit: useClose() });
  return (
    <Dialog title={isAll ? 'Help · every key' : 'Help'} keys={[commandKey(ui, 'help', turn)]}>
      <Scroll key={String(isAll)}>{isAll ? <AllKeys /> : <Essentials subject={subject} />}</Scroll>
    </Dialog>
  );
}
