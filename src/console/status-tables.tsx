import { Box, renderToString, Text } from 'ink';
import TableExport from 'ink-table';
import type { ReactElement, ReactNode } from 'react';
import { isEmpty, type Board } from '../board/board.ts';
import { headlineOf } from '../board/headline.ts';
import { openAdvice } from '../protocols/pairing/rules/advice.ts';
import { closeReasons } from '../protocols/pairing/rules/close-check.ts';
import { warningText } from '../files/reading/files.ts';
import { duration } from '../platform/time.ts';
import { printableLine } from '../platform/sanitize.ts';
import { shorten, widthOf } from './terminal/width.ts';

// ink-table is CommonJS, and where its class ends up depends on the bundler.
const Table = (TableExport as unknown as { default?: typeof TableExport }).default ?? TableExport;

const MOST_ROWS = 40;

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

function table(
  title: string,
  head: readonly string[],
  body: readonly (readonly (string | null)[])[],
  room: number,
): string[] {
  if (body.length === 0) return [];
  const rows = body
    .slice(0, MOST_ROWS)
    .map((row) => row.map((text) => printableLine((text ?? '-').slice(0, 400)) || '-'));
  const widths = columnWidths([head, ...rows], room);
  // ink-table cannot cut, and measures by `.length`. So cells come cut, and the headings set the widths.
  const columns = head.map((name, column) => name.padEnd(widths[column] ?? 0));
  const fitted = (text: string, { length }: string): string =>
    shorten(text, length)
      .slice(0, length)
      .replace(/[\ud800-\udbff]$/, '');
  const data = rows.map((row) =>
    Object.fromEntries(columns.map((name, column) => [name, fitted(row[column] ?? '', name)])),
  );
  const Cell = ({
    children,
    column,
  }: {
    readonly children?: ReactNode;
    readonly column: number;
  }): ReactElement => (
    <Box width={(columns[column]?.length ?? 0) + 2}>
      <Text>{typeof children === 'string' ? children.trimEnd() : children}</Text>
    </Box>
  );
  const drawn = <Table data={data} columns={columns} header={Plain} cell={Cell} skeleton={Plain} />;
  const lines = renderToString(drawn, { columns: Math.max(room, 200) }).split('\n');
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
  if (isEmpty(board)) return ['There is no session here. Start one with: popcorn up'];
  const { session, now } = board;
  const { team, task, progress, blocking, isInDoubt } = headlineOf(board);
  const since = (at: number | null | undefined): string | null =>
    typeof at === 'number' ? duration(now - at) : null;
  const gate =
    session &&
    (blocking > 0 ? `${blocking} blocking` : isInDoubt ? 'the ledger is unclear' : 'nothing blocks');
  const reasons = session && !session.isClosed ? closeReasons(session) : null;
  return [
    [team ?? 'No team', session?.mode, session?.isClosed && 'closed', task, progress, gate]
      .filter(Boolean)
      .join(' · '),
    ...table(
      'Needs you',
      ['kind', 'age', 'what'],
      board.needs.map((need) => [need.kind, since(need.since), need.text]),
      room,
    ),
    ...table(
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
      'Open advice',
      ['id', 'blocks', 'author', 'advice'],
      openAdvice(session?.advice ?? [])
        .sort((a, b) => Number(b.isBlocking) - Number(a.isBlocking))
        .map(({ id, isBlocking, author, text }) => [id, isBlocking ? 'yes' : 'no', author, text]),
      room,
    ),
    ...table(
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
      'Holds',
      ['scope', 'agent', 'source'],
      board.holds
        .filter(({ source }) => source !== 'write_set')
        .map(({ scope, agent, source }) => [scope, agent, source]),
      room,
    ),
    ...table(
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
}
