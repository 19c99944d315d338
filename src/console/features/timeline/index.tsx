import { Box } from 'ink';
import type { ReactElement } from 'react';
import { isEmpty } from '../../../board/board.ts';
import { filterEntries, NO_FILTER, timelineOf } from '../../../board/timeline.ts';
import { unique } from '../../../platform/lists.ts';
import { memo } from '../../../platform/memo.ts';
import { count } from '../../../platform/words.ts';
import { lineCount } from '../../../protocols/pairing/formats/edits.ts';
import { editLogOf } from '../../../protocols/pairing/session.ts';
import { Dialog, Form, Pane, Panes, select, Text, TextInput } from '../../components/index.ts';
import { useCommands } from '../../input/listeners.ts';
import { inGroup, useUi, type Feature, type Ui } from '../../ui.ts';
import { Entries } from './Entries.tsx';

const FILTER = { name: 'filter', initial: NO_FILTER };
const filtered = memo(filterEntries);

export function TimelinePane(): ReactElement {
  const ui = useUi();
  const filter = ui.get(FILTER);
  const all = timelineOf(ui.board.histories);
  const entries = filtered(all, filter);
  const narrowedBy = [filter.agent, filter.task, filter.kind, filter.search && `/${filter.search}`]
    .filter(Boolean)
    .join(' ');
  useCommands({ back: narrowedBy !== '' && !ui.state.isZoomed && (() => ui.set(FILTER, NO_FILTER)) });
  const editLines = lineCount(editLogOf(ui.board.files));
  const edits =
    editLines === null ? 'counting the edit log' : editLines > 0 && `edit log ${count(editLines, 'line')}`;
  const status = narrowedBy === '' ? edits : `${entries.length} of ${all.length}`;
  const whenEmpty =
    narrowedBy === '' ? 'Nothing has happened yet.' : 'Nothing matches. Esc clears the filter.';
  return (
    <Pane
      title={<>Timeline{narrowedBy !== '' && <Text tone="warning"> {narrowedBy}</Text>}</>}
      status={status && <Text tone="muted">{status}</Text>}
    >
      <Entries id="timeline" entries={entries} showsAgent whenEmpty={whenEmpty} />
    </Pane>
  );
}

/** Searches the Timeline as the lead types. */
function Search(): ReactElement {
  const ui = useUi();
  const filter = ui.get(FILTER);
  const search = (text: string): void => ui.set(FILTER, { ...filter, search: text });
  const keys = [
    { key: 'enter', word: 'keep', closes: true },
    { key: 'escape', word: 'clear', closes: true, run: () => search('') },
  ];
  return (
    <Dialog title="Search" keys={keys}>
      <Box>
        <Text tone="key">/</Text>
        <TextInput value={filter.search} onChange={search} />
      </Box>
    </Dialog>
  );
}

const ANY = '(any)';

function openFilter(ui: Ui): void {
  const entries = timelineOf(ui.board.histories);
  const filter = ui.get(FILTER);
  const names = ['agent', 'task', 'kind'] as const;
  const fields = names.map((name) => ({
    name,
    initial: filter[name] ?? ANY,
    choices: [ANY, ...unique(entries.flatMap((entry) => entry[name] ?? [])).sort()],
  }));
  const apply = (values: Record<(typeof names)[number], string>): string => {
    const chosen = names.map((name) => [name, values[name] === ANY ? null : values[name]] as const);
    ui.set(FILTER, { ...filter, ...Object.fromEntries(chosen) });
    return '';
  };
  openOverTimeline(ui, <Form title="Filter the Timeline" verb="apply" fields={fields} onSubmit={apply} />);
}

function openOverTimeline(ui: Ui, dialog: ReactElement): void {
  ui.show('timeline');
  select(ui, 'timeline');
  ui.open(dialog);
}

export const timeline: Feature = {
  views: [
    {
      id: 'timeline',
      name: 'Timeline',
      key: '3',
      isUsed: (board) => !isEmpty(board),
      Component: () => <Panes panes={{ timeline: <TimelinePane /> }} />,
    },
  ],
  commands: inGroup('Moving', { hintedIn: ['timeline'] }, [
    {
      id: 'search',
      keys: ['/'],
      does: 'Search the Timeline, or the diff that has the focus',
      hint: 'search',
      run: (ui) => openOverTimeline(ui, <Search />),
    },
    {
      id: 'filter',
      keys: ['f'],
      does: 'Filter the Timeline by agent, task or kind',
      hint: 'filter',
      run: openFilter,
    },
  ]),
};
