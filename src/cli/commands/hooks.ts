import { Argument, type Command } from 'commander';
import { extendHooksTo, installHooks, removeHooks } from '../../actions/team/hook-settings.ts';
import { CLIENTS, type Client } from '../../clients/adapters.ts';
import { projectToSetUp, withExample, withProject } from '../options.ts';
import { print, printLines } from '../output.ts';

export function define(hooks: Command): void {
  withExample(hooks, 'popcorn hooks install claude');
  const subcommand = (name: string, summary: string): Command =>
    withExample(
      withProject(hooks.command(name).description(summary)),
      `popcorn hooks ${name} claude`,
    ).addArgument(new Argument('<client>').choices(CLIENTS));

  subcommand('install', "Add popcorn's hooks to the project's settings").action(
    async (client: Client, _, command: Command) => {
      const { root, checkout } = projectToSetUp(command);
      const { lines } = await installHooks(root, client);
      extendHooksTo(checkout, client);
      printLines(lines);
    },
  );

  subcommand('remove', 'Take them out again, and nothing else').action(
    async (client: Client, _, command: Command) => {
      print(await removeHooks(projectToSetUp(command).root, client));
    },
  );
}
