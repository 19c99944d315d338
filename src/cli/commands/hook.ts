import { Argument, Option, type Command } from 'commander';
import { CLIENTS, type Client } from '../../clients/adapters.ts';
import { waitDetached, waitInHook } from '../../hooks/waiter/run.ts';
import { findProject } from '../../platform/project.ts';
import { WAKE_LINE } from '../../protocols/messages/waking.ts';
import { parseEvent, readPayload } from '../hook-payload.ts';
import { withExample, withProject } from '../options.ts';
import { notify } from '../output.ts';
import { runHook } from '../run-hook.ts';

interface Options {
  readonly dir?: string;
  readonly wait?: boolean;
  readonly waitFor?: string;
  readonly team?: string;
  readonly standby?: boolean;
}

/** Exit 2 wakes the client, so no fault may end in that. */
async function wait(client: Client, dir?: string): Promise<void> {
  const sent = parseEvent(client, readPayload());
  if (sent === null || !(await waitInHook(sent.client, sent.event, dir).catch(() => false))) return;
  notify(WAKE_LINE);
  process.exitCode = 2;
}

export function define(command: Command): void {
  withExample(withProject(command), 'popcorn hook claude < event.json')
    .addArgument(new Argument('<client>').choices(CLIENTS))
    .option('--wait', 'wait until the agent has news, then exit with 2, which wakes the client')
    .addOption(new Option('--wait-for <agent>').hideHelp())
    .addOption(new Option('--team <name>').hideHelp())
    .addOption(new Option('--standby').hideHelp())
    .action(async (client: Client) => {
      const { dir, wait: isWaiting, waitFor, team = null, standby } = command.optsWithGlobals<Options>();
      if (waitFor !== undefined) {
        return waitDetached({ root: findProject(dir).root, team }, waitFor, standby === true);
      }
      return isWaiting ? wait(client, dir) : runHook(client, dir);
    });
}
