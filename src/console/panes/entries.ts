import { filterEntries, timelineOf, type TimelineFilter } from '../../board/timeline.ts';
import { lineCount } from '../../protocols/pairing/formats/edits.ts';
import { editLogOf } from '../../protocols/pairing/session.ts';
import type { Entry } from '../../protocols/report.ts';
import { memoLast } from '../../platform/memo.ts';
import { isoSeconds } from '../../platform/time.ts';
import { count } from '../../platform/words.ts';
import { cell, muted, paragraph, warning } from '../terminal/line.ts';
import type { Tone } from '../terminal/theme.ts';
import type { Look } from '../look.ts';
import { listRows, type Pane, type Rows, type Subject } from '../pane.ts';
import { joined, timeOfDay } from '../phrases.ts';

function toneOf({ kind, label }: Entry): Tone {
  if (/^(objection|escalation|blocked|incursion|fail|gate)$/i.test(label)) return 'danger';
  if (kind === 'resolution' || kind === 'complete' || kind === 'ready') return 'good';
  if (kind === 'advice' || label === 'nudge') return 'warning';
  return kind === 'edit' || kind === 'read' || kind === 'state' ? 'muted' : 'text';
}

/** The end of a path says more than its start. */
function shownText({ kind, text }: Entry, room: number): string {
  const isLongPath =
    (kind === 'edit' || kind === 'read') && text.length > room && room > 8 && /^[ -~]+$/.test(text);
  return isLongPath ? `…${text.slice(1 - room)}` : text;
}

function subjectOf(entry: Entry): Subject {
  const { at, label, agent, task, text } = entry;
  return {
    ...(agent !== null && { agent }),
    ...(task !== null && { task }),
    ...(entry.kind === 'advice' && { advice: text.split(' ', 1)[0] }),
    detail: {
      title: label,
      lines: (width) => [
        [joined([agent, task, at === null ? 'time unknown' : isoSeconds(at)])],
        [],
        ...paragraph(text, width),
      ],
    },
  };
}

export function entryRows(
  entries: readonly Entry[],
  width: number,
  { showsAgent }: { showsAgent: boolean },
): Rows {
  const labelWidth = width < 34 || (showsAgent && width < 60) ? 5 : 10;
  const agentWidth = !showsAgent ? 0 : width < 60 ? 7 : 11;
  const taskWidth = showsAgent && width >= 70 ? 4 : 0;
  const room =
    width -
    [5, labelWidth, agentWidth, taskWidth].filter(Boolean).reduce((used, column) => used + column + 1, 0);
  return listRows(entries, {
    id: ({ key, order, text }) => `${key} ${order} ${text.slice(0, 80)}`,
    line: (entry) => [
      cell(timeOfDay(entry.at), 5, 'muted'),
      agentWidth > 0 && cell(entry.agent ?? '', agentWidth),
      taskWidth > 0 && cell(entry.task ?? '', taskWidth, 'muted'),
      cell(entry.label, labelWidth, toneOf(entry)),
      shownText(entry, room),
    ],
    subject: subjectOf,
  });
}

const filtered = memoLast(filterEntries);

function describeFilter({ agent, task, kind, search }: TimelineFilter): string {
  return [agent, task, kind, search && `/${search}`].filter(Boolean).join(' ');
}

export function timelinePane({ board, filter }: Look): Pane {
  const all = timelineOf(board.histories);
  const entries = filtered(all, filter);
  const narrowedBy = describeFilter(filter);
  const editLines = lineCount(editLogOf(board.files));
  const edits =
    editLines === null ? 'counting the edit log' : editLines > 0 && `edit log ${count(editLines, 'line')}`;
  return {
    id: 'timeline',
    title: ['Timeline', narrowedBy !== '' && warning(` ${narrowedBy}`)],
    status: [narrowedBy === '' ? joined([edits]) : muted(`${entries.length} of ${all.length}`)],
    rows: (width) => entryRows(entries, width, { showsAgent: true }),
    whenEmpty: narrowedBy === '' ? 'Nothing has happened yet.' : 'Nothing matches. Esc clears the filter.',
    follows: true,
  };
}
