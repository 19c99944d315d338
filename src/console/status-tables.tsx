import { Box, renderToString, Text } from 'ink';
import TableExport from 'ink-table';
import type { ReactElement, ReactNode } from 'react';
import wrapAnsi from 'wrap-ansi';
import { heartbeatText } from '../board/agent-text.ts';
import { isEmpty, type Board } from '../board/board.ts';
import { headlineOf } from '../board/headline.ts';
import { reviewStageOf } from '../board/review-text.ts';
import { openAdvice } from '../protocols/pairing/rules/advice.ts';
import { closeReasons } from '../protocols/pairing/rules/close-check.ts';
import { flagsOf, reviewState } from '../protocols/pairing/rules/review.ts';
import type { Session } from '../protocols/pairing/session.ts';
import { warningText } from '../files/reading/files.ts';
import { duration } from '../platform/time.ts';
import { printableLine } from '../platform/sanitize.ts';
import { joined } from './phrases.ts';
import { columnWidths, shorten } from './terminal/width.ts';

// ink-table is CommonJS, and where its class ends up depends on the bundler.
const Table = (TableExport as unknown as { default?: typeof TableExport }).default ?? TableExport;

const MAX_ROWS = 40;

function Plain({ children }: { children?: ReactNode }): ReactElement {
  return <Text>{children}</Text>;
}

type Line = readonly (string | null)[];

function table(title: string, head: readonly string[], body: readonly Line[], room: number): string[] {
  if (body.length === 0) return [];
  const rows = body
    .slice(0, MAX_ROWS)
    .map((row) => row.map((text) => printableLine((text ?? '-').slice(0, 400)) || '-'));
  const widths = columnWidths([head, ...rows], { room: room - 1, gap: 3, least: 4 });
  // ink-table cannot cut, and measures by `.length`. So cells come cut, and the headings set the widths.
  const columns = head.map((name, column) => name.padEnd(widths[column] ?? 0));
  const fitted = (text: string, { length }: string): string =>
    shorten(text, length)
      .slice(0, length)
      .replace(/[\ud800-\udbff]$/, '');
  const data = rows.map((row) =>
    Object.fromEntries(columns.map((name, column) => [name, fitted(row[column] ?? '', name)])),
  );
  const Cell = ({ children, column }: { children?: ReactNode; column: number }): ReactElement => (
    <Box width={(columns[column]?.length ?? 0) + 2}>
      <Text>{typeof children === 'string' ? children.trimEnd() : children}</Text>
    </Box>
  );
  const drawn = <Table data={data} columns={columns} header={Plain} cell={Cell} skeleton={Plain} />;
  const lines = renderToString(drawn, { columns: Math.max(room, 200) }).split('\n');
  // Only the rule under the heading is kept; one under every row would double the table's height.
  const compact = lines.filter((line, index) => index <= 2 || !line.startsWith('├'));
  const more = body.length > MAX_ROWS ? [`and ${body.length - MAX_ROWS} more; see status --json`] : [];
  return ['', title, ...compact, ...more];
}

/** Whole, since a table would cut what the lead must know before merging. */
function flagLines(session: Session | null, room: number): string[] {
  const lines = (session ? flagsOf(session) : []).flatMap(({ task, agent, text }) =>
    wrapAnsi(printableLine(`${joined([task, agent])}: ${text}`), room - 2, { hard: true })
      .split('\n')
      .map((line, index) => `${index === 0 ? '-' : ' '} ${line}`),
  );
  return lines.length > 0 ? ['', 'Flags', ...lines] : [];
}

function closeCheckLines(session: Session | null): string[] {
  if (!session || session.isClosed) return [];
  const reasons = closeReasons(session).map(({ code, subject }) => `${code} ${subject}`);
  return ['', `close-check: ${reasons.slice(0, 8).join(', ') || 'OK'}`];
}

/** `popcorn status` for people. */
export function statusLines(board: Board, room: number): string[] {
  if (isEmpty(board)) return ['There is no session here. Start one with: popcorn up'];
  const { session, now } = board;
  const { team, task, review, turn, progress, blocking, isInDoubt } = headlineOf(board);
  const since = (at: number | null | undefined): string | null =>
    typeof at === 'number' ? duration(now - at) : null;
  const gate =
    session &&
    (blocking > 0 ? `${blocking} blocking` : isInDoubt ? 'the ledger is unclear' : 'nothing blocks');
  const needs = board.needs.map((need) => [need.kind, since(need.since), need.text]);
  const agents = board.agents.map(({ lastHeartbeat, due, ...agent }) => {
    const heard = lastHeartbeat && `${heartbeatText(lastHeartbeat.what)} ${since(lastHeartbeat.at) ?? ''}`;
    return [
      agent.name,
      agent.role,
      agent.task,
      agent.liveness,
      heard,
      due.map(({ summary }) => summary).join('; '),
    ];
  });
  const advice = openAdvice(session?.advice ?? [])
    .sort((a, b) => Number(b.isBlocking) - Number(a.isBlocking))
    .map(({ id, isBlocking, author, text }) => [id, isBlocking ? 'yes' : 'no', author, text]);
  const tasks = (session?.tasks ?? []).map(({ id, status, driver, navigator, title }) => {
    const stage = session && (reviewStageOf(session, id)?.word ?? reviewState(session, id));
    return [id, stage === 'approved' ? 'done, approved' : (stage ?? status), driver, navigator, title];
  });
  const holds = board.holds
    .filter(({ source }) => source !== 'write_set')
    .map(({ scope, agent, source }) => [scope, agent, source]);
  const loops = board.loops.map((loop) => [loop.id, loop.gate, loop.state, loop.objective]);
  return [
    joined([
      team ?? 'No team',
      session?.mode,
      session?.isClosed && 'closed',
      task,
      review && `${review.word}${review.checks?.state === 'passed' ? ', checks passed' : ''}`,
      progress,
      gate,
      turn,
    ]),
    ...table('Needs you', ['kind', 'age', 'what'], needs, room),
    ...flagLines(session, room),
    ...table('Agents', ['agent', 'role', 'task', 'liveness', 'last sign', 'due'], agents, room),
    ...table('Open advice', ['id', 'blocks', 'author', 'advice'], advice, room),
    ...table('Tasks', ['task', 'status', 'driver', 'navigator', 'title'], tasks, room),
    ...table('Holds', ['scope', 'agent', 'source'], holds, room),
    ...table('Loops', ['loop', 'gate', 'state', 'objective'], loops, room),
    ...closeCheckLines(session),
    ...board.warnings.map((warning) => `warning: ${warningText(warning)}`),
  ];
}
