import type { Command } from 'commander';
import { AllTeams, type TeamBoard } from '../../board/all-teams.ts';
import { headlineOf } from '../../board/headline.ts';
import { needJson } from '../../board/status.ts';
import { whoseTurn } from '../../board/whose-turn.ts';
import { loadConfig } from '../../platform/config.ts';
import { shortPath } from '../../platform/folders.ts';
import { findProject } from '../../platform/project.ts';
import { printableLine } from '../../platform/sanitize.ts';
import { excerpt } from '../../platform/words.ts';
import { columns } from '../columns.ts';
import { withExample } from '../options.ts';
import { printJson, printLines } from '../output.ts';

function asJson({ root, team, branch, board }: TeamBoard): object {
  return { project: root, team, branch, turn: whoseTurn(board), attention: board.needs.map(needJson) };
}

function asLines(teams: readonly TeamBoard[]): string[] {
  if (teams.length === 0) return ['No team is open. Start one with popcorn up.'];
  const rows = teams.map(({ root, team, branch, board }) => {
    const { progress, turn } = headlineOf(board);
    return [team, shortPath(root), branch ?? '-', progress ?? '-', turn ?? '-'].map(printableLine);
  });
  const needs = teams.flatMap(({ team, board }) =>
    board.needs.map(({ text }) => [`  ${team}`, excerpt(text, 200)].map(printableLine)),
  );
  return [
    ...columns([['TEAM', 'PROJECT', 'BRANCH', 'TASKS', 'TURN'], ...rows]),
    '',
    ...(needs.length > 0 ? ['Needs you:', ...columns(needs)] : ['Nothing needs you.']),
  ];
}

export function define(command: Command): void {
  withExample(command, 'popcorn teams')
    .option('--json', 'for scripts')
    .action(({ json }: { json?: boolean }) => {
      const teams = new AllTeams(findProject().root, loadConfig().thresholds).look();
      if (json) printJson(teams.map(asJson));
      else printLines(asLines(teams));
    });
}
