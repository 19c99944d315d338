import { Argument, type Command } from 'commander';
import { decideEscalation } from '../../actions/decide.ts';
import { DECISIONS, type Decision } from '../../protocols/pairing/rules/escalations.ts';
import { teamOf, withExample, withTeam } from '../options.ts';
import { print } from '../output.ts';

export function define(command: Command): void {
  withExample(withTeam(command), 'popcorn decide redirect "Use the tariff table, not a formula"')
    .addArgument(
      new Argument('<decision>', 'take a new direction, start the task over, or go on').choices(DECISIONS),
    )
    .argument('[text...]', 'why, and what the pair is to do now')
    .option('--task <task>', 'the task, when several are escalated')
    .action(async (decision: Decision, words: string[], { task }: { task?: string }) => {
      print(await decideEscalation(teamOf(command), { decision, text: words.join(' '), task }));
    });
}
