import { loadBoard } from '../../board/board.ts';
import { openAdvice } from '../../protocols/pairing/rules/advice.ts';
import { strictFaults } from '../../protocols/pairing/rules/health.ts';
import type { Team } from '../../protocols/pairing/teams.ts';
import { Failure } from '../../platform/errors.ts';
import { warningText } from '../../files/reading/files.ts';
import { count, excerpt } from '../../platform/words.ts';
import { agentRow, columns } from '../columns.ts';
import { printLines } from '../output.ts';

function section(title: string, lines: readonly string[]): string[] {
  return lines.length > 0 ? [`${title}:`, ...lines.map((line) => `  ${line}`)] : [];
}

export function reportHealth(team: Team, isStrict: boolean): void {
  const board = loadBoard(team, { moveBookmarks: true });
  const { session, attention: needs, warnings } = board;
  const faults = session ? strictFaults(session) : [];
  const advice = openAdvice(session?.advice ?? []).filter(({ isBlocking }) => !isBlocking);
  printLines([
    ...section('Agents', columns(board.agents.map((agent) => agentRow(agent, board.now)))),
    ...section(
      'Needs the lead',
      needs.map(({ kind, text }) => `${kind}: ${text}`),
    ),
    ...section(
      'Open advice that does not block',
      advice.map(({ id, text }) => `${id}: ${excerpt(text)}`),
    ),
    ...section('Broken rules', faults),
    ...section('Warnings', warnings.map(warningText)),
    `health: ${faults.length + needs.length === 0 ? 'OK' : `${count(faults.length, 'broken rule')}, ${needs.length} for the lead`}`,
  ]);
  if (isStrict && faults.length > 0) {
    throw new Failure(
      `health --strict failed: ${faults[0] ?? ''}${faults.length > 1 ? `, and ${faults.length - 1} more` : ''}`,
    );
  }
}
