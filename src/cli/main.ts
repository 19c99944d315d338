import { CommanderError } from 'commander';
import { handOn, sessionArguments } from './leading-options.ts';
import { buildProgram } from './program.ts';

const MISSING_ARGUMENT = [
  'commander.missingArgument',
  'commander.missingMandatoryOptionValue',
  'commander.optionMissingArgument',
  'commander.help',
];

async function run(args: readonly string[]): Promise<void> {
  const leading = await buildProgram(() => false);
  const { operands, unknown } = leading.parseOptions([...args]);
  const [command, ...words] = [...operands, ...unknown];
  if (command === 'session') {
    const { runSession } = await import('./session/run.ts');
    await runSession(sessionArguments(leading, words));
    return;
  }
  // A completion script names every command's options.
  const program = await buildProgram((name) => command === 'completion' || args.includes(name));
  await program.hook('preAction', handOn).parseAsync(args, { from: 'user' });
}

export async function main(args: readonly string[]): Promise<void> {
  try {
    await run(args);
  } catch (error) {
    if (!(error instanceof CommanderError)) throw error;
    // Commander has already said what is wrong.
    if (error.exitCode !== 0) process.exitCode = MISSING_ARGUMENT.includes(error.code) ? 1 : 2;
  }
}
