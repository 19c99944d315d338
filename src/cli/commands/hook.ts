import { Argument, type Command } from 'commander';
import { CLIENTS, type Client } from '../../hooks/event.ts';
import { withExample, withProject } from '../options.ts';
import { runHook } from '../run-hook.ts';

export function define(command: Command): void {
  withExample(withProject(command), 'popcorn hook claude < event.json')
    .addArgument(new Argument('<client>').choices(CLIENTS))
    .action((client: Client) => runHook(client, command.optsWithGlobals<{ dir?: string }>().dir));
}
