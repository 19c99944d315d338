import type { Agent } from '../board/agents.ts';
import { duration } from '../platform/time.ts';

/** Rows as lines of aligned columns, for output that agents read. */
export function columns(rows: readonly (readonly string[])[]): string[] {
  const widths = (rows[0] ?? []).map((_, index) =>
    rows.reduce((widest, row) => Math.max(widest, row[index]?.length ?? 0), 0),
  );
  return rows.map((row) =>
    row
      .map((cell, index) => (index === row.length - 1 ? cell : cell.padEnd(widths[index] ?? 0)))
      .join('  ')
      .trimEnd(),
  );
}

export function agentRow({ name, role, task, liveness, lastHeartbeat, due }: Agent, now: number): string[] {
  const heard = lastHeartbeat
    ? `${lastHeartbeat.what} ${duration(now - lastHeartbeat.at)} ago`
    : 'never heard from';
  return [
    name,
    role ?? '-',
    task ?? '-',
    liveness,
    heard,
    due.map(({ code, summary }) => `${code} (${summary})`).join(', '),
  ];
}
