import { InvalidArgumentError, Option, type Command } from 'commander';
import { runVerification, setVerification } from '../../actions/verify.ts';
import {
  verificationState,
  verificationText,
  VERIFY_MINUTES,
} from '../../protocols/pairing/rules/verification.ts';
import { Failure } from '../../platform/errors.ts';
import { projectOf, teamOf, withExample, withTeam } from '../options.ts';
import { print } from '../output.ts';
import { untilSignal } from '../signals.ts';
import { runDueChecks } from '../../actions/due-checks.ts';
import { keepMoving } from '../../actions/auto.ts';
import { codeFolderOf } from '../../protocols/pairing/which-team.ts';

interface Options {
  readonly run?: string;
  readonly clear?: boolean;
  readonly due?: boolean;
  readonly timeLimit: number;
}

function minutes(typed: string): number {
  const value = Number(typed);
  if (value > 0 && value <= 24 * 60) return value;
  throw new InvalidArgumentError('Give a number of minutes, up to 1440.');
}

export function define(command: Command): void {
  withExample(
    withTeam(command),
    'popcorn verify --run "npm test"',
    'popcorn verify    # the same command again',
  )
    .option('--run <command>', "make this shell command the team's verification, and run it")
    .addOption(new Option('--clear', 'leave the team without a verification').conflicts('run'))
    .option('--time-limit <minutes>', 'end it, as failed, after this long', minutes, VERIFY_MINUTES)
    .addOption(new Option('--due', 'run the checks that popcorn has asked for, fenced').hideHelp())
    .action(async ({ run, clear, timeLimit, due }: Options) => {
      const team = teamOf(command);
      if (clear) {
        await setVerification(team, null);
        print(`Team ${team.team} has no verification now.`);
        return;
      }
      if (run !== undefined) await setVerification(team, run);
      const stop = new AbortController();
      void untilSignal().then(() => stop.abort());
      if (due) return runDueChecks(team, stop.signal);
      const result = await runVerification(team, {
        folder: codeFolderOf(team, projectOf(command).checkout),
        minutes: timeLimit,
        interruption: stop.signal,
        onOutput: print,
      });
      await keepMoving(team);
      const said = `verify: ${verificationText(result)}`;
      if (verificationState(result) === 'failed') throw new Failure(`${said}.`);
      print(verificationState(result) === 'stale' ? `${said} it started. Run it again.` : `${said}.`);
    });
}
