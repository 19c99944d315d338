import { spawn } from 'node:child_process';
import fs from 'node:fs';
import { networkInterfaces } from 'node:os';
import { join } from 'node:path';
import { expect } from 'vitest';
import { running } from '../support/project.ts';
import { tmuxOf } from '../support/tmux.ts';
import { claude } from './claude.ts';
import { codex } from './codex.ts';
import { copilot } from './copilot.ts';
import { gemini } from './gemini.ts';
import { ScriptedModel } from './model.ts';
import { opencode } from './opencode.ts';

/** Those with a headless mode that popcorn knows, and a sandbox of their own. */
export const CLIENTS = [claude, codex];
export const ALL_CLIENTS = [claude, codex, opencode, copilot, gemini];

const prefix = process.env.POPCORN_CLIENTS_PREFIX;
if (!prefix || Object.keys(networkInterfaces()).join() !== 'lo') {
  throw new Error(
    'These tests start real agent clients. Run them with npm run test:clients, which isolates them.',
  );
}

/** run.sh has put a space in every path. This hides /proc from popcorn, and makes the temporary folder a link. */
function imitateMac({ base, env }) {
  const link = join(base, 'linked tmp');
  if (env.TMPDIR === link) return;
  fs.symlinkSync(env.TMPDIR, link);
  Object.assign(env, { TMPDIR: link, TMUX_TMPDIR: link, NODE_OPTIONS: process.env.NODE_OPTIONS });
}

/**
 * Puts the client on the project's PATH, and gives the scripted model that it will talk to. Without
 * `isTrusted`, the client first asks whether the project is.
 */
export async function connect(project, client, { isTrusted = true } = {}) {
  const model = await ScriptedModel.start(client);
  const launcher = join(prefix, 'node_modules', client.launcher ?? client.binary);
  const script = `#!/bin/sh\nexec ${client.binary ? '' : 'node '}${JSON.stringify(launcher)} "$@"\n`;
  fs.writeFileSync(join(project.env.PATH, client.name), script, { mode: 0o755 });
  if (process.env.POPCORN_LIKE_A_MAC) imitateMac(project);
  client.configure(project, model.url, { isTrusted });
  return model;
}

/** Waits for a process that must succeed, without blocking the model, and gives its stdout. */
export async function succeeded(child) {
  expect(await child.exited, `${child.stdout}\n${child.stderr}`).toBe(0);
  return child.stdout;
}

/** Starts the interactive client in a window of the project's own tmux server, and waits for its prompt. */
export async function openClient(project, client, { args = [], ...options } = {}) {
  const pane = tmuxOf(project).open([client.name, ...client.interactiveArgs, ...args], options);
  await pane.shows(client.prompt);
  return pane;
}

export function runClient(project, client, args, env = {}) {
  const started = running(spawn(client.name, args, { cwd: project.root, env: { ...project.env, ...env } }));
  // A client that is only asked for its version may be gone before it is given the prompt.
  started.child.stdin.on('error', () => undefined).end('Do your part.');
  return succeeded(started);
}

/** The command lines of the project's processes whose variables have `variable`. Other tests run beside this one. */
export function processesOf({ env }, variable = '') {
  return fs.readdirSync('/proc').flatMap((pid) => {
    try {
      const variables = fs.readFileSync(`/proc/${pid}/environ`, 'utf8');
      const isOurs = variables.includes(`HOME=${env.HOME}\0`) && variables.includes(variable);
      return isOurs ? [fs.readFileSync(`/proc/${pid}/cmdline`, 'utf8')] : [];
    } catch {
      return [];
    }
  });
}
