#!/usr/bin/env node
import type * as AgentCommands from './agent-commands.ts';
import { loadCompiled } from './compiled.ts';
import type * as Main from './main.ts';
import { reportError } from './output.ts';

// Agents call `session` and `hook` constantly, so those two start from a bundle of their own, without the argument parser.
const agentCommands = (): Promise<typeof AgentCommands> =>
  loadCompiled('agent-commands') as Promise<typeof AgentCommands>;

/** Splits off any `--dir` and `--team` that stand before the command. */
function leadingOptions(args: readonly string[]): { options: string[]; rest: string[] } {
  let end = 0;
  while (/^--(dir|team)(=|$)/.test(args[end] ?? '')) end += args[end]?.includes('=') ? 1 : 2;
  return { options: args.slice(0, end), rest: args.slice(end) };
}

async function run(args: readonly string[]): Promise<void> {
  const { options, rest } = leadingOptions(args);
  const [command, ...after] = rest;
  if (command === 'session') {
    return (await (await agentCommands()).session()).runSession([...options, ...after]);
  }
  if (
    command === 'hook' &&
    options.length === 0 &&
    after.length === 1 &&
    (after[0] === 'claude' || after[0] === 'codex')
  ) {
    return (await (await agentCommands()).hook()).runHook(after[0]);
  }
  return ((await loadCompiled('main')) as typeof Main).main(args);
}

run(process.argv.slice(2)).catch(reportError);
