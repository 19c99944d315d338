import { CommanderError } from 'commander';
import { buildProgram } from './program.ts';

const MISSING_ARGUMENT = [
  'commander.missingArgument',
  'commander.missingMandatoryOptionValue',
  'commander.optionMissingArgument',
  'commander.help',
];

export async function main(args: readonly string[]): Promise<void> {
  try {
    await (await buildProgram((name) => args.includes(name))).parseAsync(args, { from: 'user' });
  } catch (error) {
    if (!(error instanceof CommanderError)) throw error;
    // Commander has already said what is wrong.
    if (error.exitCode !== 0) process.exitCode = MISSING_ARGUMENT.includes(error.code) ? 1 : 2;
  }
}
