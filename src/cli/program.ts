import { Command } from 'commander';
import manifest from '../../package.json' with { type: 'json' };
import { CATALOG } from './catalog.ts';
import { define as defineConsole } from './commands/console.ts';
import { notify } from './output.ts';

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
  for (const [name, { summary, load }] of Object.entries(CATALOG)) {
    const command = program.command(name).description(summary);
    if (isNeeded(name)) (await load()).define(command);
  }
  defineConsole(program);
  return program;
}
