import { Argument, type Command } from 'commander';
import { setAuto } from '../../actions/auto.ts';
import type { NextStep } from '../../actions/next-step.ts';
import { readAutoMode } from '../../protocols/pairing/auto-mode.ts';
import type { Team } from '../../protocols/pairing/teams.ts';
import { teamOf, withExample, withTeam } from '../options.ts';
import { print } from '../output.ts';

function stateText(team: Team): string {
  const mode = readAutoMode(team);
  if (mode === null) return 'Auto is off.';
  return mode.pause ? `Auto has paused: ${mode.pause.reason}` : 'Auto is on.';
}

function stepLines(step: NextStep | null): string[] {
  if (step?.kind === 'retros') return ['Retros have been requested.'];
  if (step?.kind !== 'seated') return [];
  const { task, seats } = step.assignment;
  return [
    `${seats.driver ?? ''} drives ${task}${seats.navigator ? `, and ${seats.navigator} navigates` : ''}.`,
  ];
}

export function define(command: Command): void {
  withExample(withTeam(command), 'popcorn auto on    # also resumes it after a pause')
    .addArgument(new Argument('[switch]', 'without one, say how it stands').choices(['on', 'off']))
    .action(async (wanted: 'on' | 'off' | undefined) => {
      const team = teamOf(command);
      const step = wanted === undefined ? null : await setAuto(team, wanted === 'on');
      print(stateText(team), ...stepLines(step));
    });
}
