import { Text } from 'ink';
import TableExport from 'ink-table';
import type { ReactElement, ReactNode } from 'react';
import { isEmpty, type Board } from '../board/board.ts';
import { headlineOf } from '../board/headline.ts';
import { openAdvice } from '../protocols/pairing/rules/advice.ts';
import { closeReasons } from '../protocols/pairing/rules/close-check.ts';
import { warningText } from '../files/reading/files.ts';
import { duration } from '../platform/time.ts';
import { printableLine } from '../platform/sanitize.ts';
import { padded, widthOf } from './terminal/width.ts';
import { Canvas } from './canvas.ts';

// ink-table is CommonJS, and where its class ends up depends on the bundler.
const Table = (TableExport as unknown as { default?: typeof TableExport }).default ?? TableExport;

const MOST_ROWS = 40;
/** Stands for one cell of text while ink-table lays the table out. */
const FILLER = '\ue000';

function Plain({ children }: { readonly children?: ReactNode }): ReactElement {
  return <Text>{children}</Text>;
}

/** Each column's width, taken from the widest until the table fits. */
function columnWidths(rows: readonly (readonly string[])[], room: number): number[] {
  const widths = (rows[0] ?? []).map((_, column) =>
    Math.max(...rows.map((row) => widthOf(row[column] ?? ''))),
  );
  for (
    let excess = widths.reduce((sum, width) => sum + width + 3, 1) - room;
    excess > 0 && Math.max(...widths) > 4;
    excess -= 1
  ) {
    const widest = widths.indexOf(Math.max(...widths));
    widths[widest] = (widths[widest] ?? 0) - 1;
  }
  return widths;
}

/** ink-table measures by `.length`, so it lays out fillers of the right width, and the real cells go in afterwards. */
function table(
  canvas: Canvas,
  title: string,
  head: readonly string[],
  body: readonly (readonly (string | null)[])[],
  room: number,
): string[] {
  if (body.length === 0) return [];
  const rows = [head, ...body.slice(0, MOST_ROWS)].map((row) =>
    row.map((text) => printableLine((text ?? '-').slice(0, 400)) || '-'),
  );
  const widths = columnWidths(rows, room);
  const cells = rows.flatMap((row) => row.map((text, column) => padded(text, widths[column] ?? 1))).reverse();
  const keys = widths.map((width, column) => String.fromCharCode(0xe001 + column) + FILLER.repeat(width - 1));
  const data = rows.slice(1).map(() => Object.fromEntries(keys.map((key) => [key, key])));
  const drawn = canvas.draw(
    <Table data={data} columns={keys} header={Plain} cell={Plain} skeleton={Plain} />,
    Math.max(room, 200),
  );
  const lines = drawn.replace(/[\ue001-\ue0ff]\ue000*/g, () => cells.pop() ?? '').split('\n');
  // Only the rule under the heading is kept; one under every row would double the table's height.
  const compact = lines.filter((line, index) => index <= 2 || !line.startsWith('├'));
  return [
    '',
    title,
    ...compact,
    ...(body.length > MOST_ROWS ? [`and ${body.length - MOST_ROWS} more; see status --json`] : []),
  ];
}

/** `popcorn status` for people. */
export function statusLines(board: Board, room: number): string[] {
  if (isEmpty(board)) return ['There is no session here. Start one with: popcorn init TEAM'];
  const { session, now } = board;
  const { team, task, progress, blocking, isInDoubt } = headlineOf(board);
  const since = (at: number | null | undefined): string | null =>
    typeof at === 'number' ? duration(now - at) : null;
  const gate =
    session &&
    (blocking > 0 ? `${blocking} blocking` : isInDoubt ? 'the ledger is unclear' : 'nothing blocks');
  const reasons = session && !session.isClosed ? closeReasons(session) : null;
  const canvas = new Canvas();
  const lines = [
    [team ?? 'No team', session?.mode, session?.isClosed && 'closed', task, progress, gate]
      .filter(Boolean)
      .join(' · '),
    ...table(
      canvas,
      'Needs you',
      ['kind', 'age', 'what'],
      board.needs.map((need) => [need.kind, since(need.since), need.text]),
      room,
    ),
    ...table(
      canvas,
      'Agents',
      ['agent', 'role', 'task', 'liveness', 'last sign', 'due'],
      board.agents.map(({ name, role, task: on, liveness, lastSign, due }) => [
        name,
        role,
        on,
        liveness,
        lastSign && `${lastSign.what} ${since(lastSign.at) ?? ''}`,
        due.map(({ summary }) => summary).join('; '),
      ]),
      room,
    ),
    ...table(
      canvas,
      'Open advice',
      ['id', 'blocks', 'author', 'advice'],
      openAdvice(session?.advice ?? [])
        .sort((a, b) => Number(b.isBlocking) - Number(a.isBlocking))
        .map(({ id, isBlocking, author, text }) => [id, isBlocking ? 'yes' : 'no', author, text]),
      room,
    ),
    ...table(
      canvas,
      'Tasks',
      ['task', 'status', 'driver', 'navigator', 'title'],
      (session?.tasks ?? []).map(({ id, status, driver, navigator, title }) => [
        id,
        status,
        driver,
        navigator,
        title,
      ]),
      room,
    ),
    ...table(
      canvas,
      'Holds',
      ['scope', 'agent', 'source'],
      board.holds
        .filter(({ source }) => source !== 'write_set')
        .map(({ scope, agent, source }) => [scope, agent, source]),
      room,
    ),
    ...table(
      canvas,
      'Loops',
      ['loop', 'gate', 'state', 'objective'],
      board.loops.map(({ id, gate: at, state, objective }) => [id, at, state, objective]),
      room,
    ),
    ...(reasons
      ? [
          '',
          `close-check: ${
            reasons.length === 0
              ? 'OK'
              : reasons
                  .slice(0, 8)
                  .map(({ code, subject }) => `${code} ${subject}`)
                  .join(', ')
          }`,
        ]
      : []),
    ...board.warnings.map((warning) => `warning: ${warningText(warning)}`),
  ];
  canvas.close();
  return lines;
}
