import { Argument, type Command } from 'commander';
import { CLIENTS, type Client } from '../../hooks/event.ts';
import { setHooks, SETTINGS_FILES } from '../../hooks/settings.ts';
import { projectOf, withExample, withProject } from '../options.ts';
import { print } from '../output.ts';

const NEXT_STEP: Record<Client, string> = {
  claude: 'Sessions of Claude Code that start from now on will use them.',
  codex:
    'Codex skips hooks silently until you trust them: start codex here, trust the project, then run /hooks and trust each entry.',
};

export function define(hooks: Command): void {
  withExample(hooks, 'popcorn hooks install claude');
  const subcommand = (name: string, summary: string): Command =>
    withExample(
      withProject(hooks.command(name).description(summary)),
      `popcorn hooks ${name} claude`,
    ).addArgument(new Argument('<client>').choices(CLIENTS));

  subcommand('install', "Add popcorn's hooks to the project's settings").action(
    (client: Client, _, command: Command) => {
      const isChanged = setHooks(projectOf(command).root, client, true);
      print(
        `${isChanged ? 'Installed the hooks' : 'The hooks are already'} in ${SETTINGS_FILES[client]}.`,
        NEXT_STEP[client],
      );
    },
  );

  subcommand('remove', 'Take them out again, and nothing else').action(
    (client: Client, _, command: Command) => {
      const isChanged = setHooks(projectOf(command).root, client, false);
      print(`${isChanged ? 'Removed the hooks from' : 'popcorn has no hooks in'} ${SETTINGS_FILES[client]}.`);
    },
  );
}
