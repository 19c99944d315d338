#!/usr/bin/env node
import type * as AgentCommands from './agent-commands.ts';
import { loadCompiled } from './compiled.ts';
import type * as Main from './main.ts';
import { reportError } from './output.ts';

// Agents call `session` and `hook` constantly, so those two start from a bundle of their own, without the argument parser.
const agentCommands = (): Promise<typeof AgentCommands> =>
  loadCompiled('agent-commands') as Promise<typeof AgentCommands>;

async function run(args: readonly string[]): Promise<void> {
  // The launcher puts its project first.
  const project = args[0] === '--dir' ? args.slice(0, 2) : [];
  const [command, ...words] = args.slice(project.length);
  if (command === 'session') {
    const { runSession } = await (await agentCommands()).session();
    return runSession([...project, ...words]);
  }
  const [client] = words;
  if (command === 'hook' && words.length === 1 && (client === 'claude' || client === 'codex')) {
    const { runHook } = await (await agentCommands()).hook();
    return runHook(client, project[1]);
  }
  return ((await loadCompiled('main')) as typeof Main).main(args);
}

run(process.argv.slice(2)).catch(reportError);
