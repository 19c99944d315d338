#!/usr/bin/env node
import { CLIENTS } from '../protocols/identity/client-names.ts';
import type * as Hook from './bundles/hook.ts';
import type * as Main from './bundles/main.ts';
import type * as Session from './bundles/session.ts';
import { loadCompiled } from './compiled.ts';
import { reportError } from './output.ts';

// Agents call `pair`, `session` and `hook` constantly, so each starts from a bundle of its own, without the argument parser.
async function run(args: readonly string[]): Promise<void> {
  // The launcher puts its project first.
  const project = args[0] === '--dir' ? args.slice(0, 2) : [];
  const [command, ...words] = args.slice(project.length);
  if (command === 'pair' || command === 'session') {
    const { runPair, runSession } = (await loadCompiled('session')) as typeof Session;
    return (command === 'pair' ? runPair : runSession)([...project, ...words]);
  }
  const client = CLIENTS.find((name) => name === words[0]);
  if (command === 'hook' && words.length === 1 && client !== undefined) {
    const { runHook } = (await loadCompiled('hook')) as typeof Hook;
    return runHook(client, project[1]);
  }
  const { main } = (await loadCompiled('main')) as typeof Main;
  return main(args);
}

run(process.argv.slice(2)).catch(reportError);
