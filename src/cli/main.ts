import { CommanderError, Command } from 'commander';
import { handOn, sessionArguments } from './leading-options.ts';
import { GROUPS } from './catalog.ts';
import { define as defineConsole } from './commands/console.ts';
import { notify, print } from './output.ts';
import { shortHelp } from './short-help.ts';

import manifest from '../../package.json' with { type: 'json' };

/** The command line, with every command listed and those that `isNeeded` picks defined in full. */
export async function buildProgram(isNeeded: (name: string) => boolean): Promise<Command> {
  const program = new Command('popcorn')
    .description(
      'A console for people who lead teams of coding agents. With no command, it opens on this project.',
    )
    .version(manifest.version)
    .enablePositionalOptions()
    .helpCommand(true)
    .exitOverride()
    .configureOutput({ outputError: (text) => notify(text.replace(/^error/, 'popcorn').trimEnd()) });
  for (const [group, commands] of Object.entries(GROUPS)) {
    for (const [name, { summary, load }] of Object.entries(commands)) {
      const command = program.command(name).description(summary).helpGroup(`${group}:`);
      if (isNeeded(name)) (await load()).define(command);
    }
  }
  defineConsole(program);
  return program;
}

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
  if (command === 'help' && words.join() === 'all') {
    print(leading.helpInformation().trimEnd());
    return;
  }
  // A completion script names every command's options.
  const program = await buildProgram((name) => command === 'completion' || args.includes(name));
  program.helpInformation = () => shortHelp(program);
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
