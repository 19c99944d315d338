import fs from 'node:fs';
import { createServer } from 'node:net';
import { join } from 'node:path';
import { onTestFinished, vi } from 'vitest';
import { fenced } from '../../src/actions/fence.ts';
import { runProgram } from '../../src/platform/program.ts';
import { findProgram } from './project.ts';

/** Puts what Anthropic's sandbox needs on the project's PATH. */
export function withSandboxTools(project) {
  for (const name of ['bwrap', 'socat']) {
    if (findProgram(name)) fs.symlinkSync(findProgram(name), join(project.env.PATH, name));
  }
  return project;
}

/** Makes this process see the project's home and PATH, until the test ends. */
export function enter(project) {
  const others = ['XDG_STATE_HOME', 'XDG_CONFIG_HOME', 'CODEX_HOME', 'CLAUDE_CONFIG_DIR'];
  for (const name of others) vi.stubEnv(name, undefined);
  for (const [name, value] of Object.entries(project.env)) vi.stubEnv(name, value);
  onTestFinished(() => vi.unstubAllEnvs());
}

const ATTEMPTS = `
const fs = require('fs'), net = require('net'), os = require('os');
const [port, socket] = process.argv.slice(1);
const connect = (...to) => new Promise((done, fail) => net.connect(...to, done).on('error', fail));
const attempts = {
  worktree: () => fs.writeFileSync('made.txt', ''),
  temporary: () => fs.mkdtempSync(os.tmpdir() + '/x'),
  child: () => require('child_process').execSync('git status'),
  loopback: () => new Promise((done, fail) => net.createServer().on('error', fail).listen(0, '127.0.0.1', done)),
  home: () => fs.writeFileSync(os.homedir() + '/made.txt', ''),
  git: () => fs.appendFileSync('.git/config', ''),
  secret: () => fs.readFileSync(os.homedir() + '/secret', 'utf8').match(/hidden/)[0],
  server: () => connect(Number(port), '127.0.0.1'),
  socket: () => connect(socket),
};
(async () => {
  for (const [name, attempt] of Object.entries(attempts)) await (async () => attempt())().then(() => console.log(name), () => {});
  process.exit(7);
})();`;

async function listening(...where) {
  const server = createServer((socket) => socket.on('error', () => undefined));
  await new Promise((resolve) => server.listen(...where, resolve));
  onTestFinished(() => void server.close());
  return server.address();
}

/** Runs a check of the team `ferry` that tries several things, and gives those that worked. */
export async function whatChecksCanDo(project) {
  project.write('../home/secret', 'hidden');
  const { port } = await listening(0, '127.0.0.1');
  const socket = await listening(join(project.env.HOME, 'socket'));
  const lines = [];
  let errors = '';
  const check = {
    program: 'node',
    args: ['-e', ATTEMPTS, String(port), socket],
    cwd: project.root,
    onStdout: (text) => lines.push(...text.split('\n')),
    onStderr: (text) => (errors += text),
  };
  const limit = { minutes: 1, interruption: new AbortController().signal };
  const failure = await runProgram(fenced({ root: project.root, team: 'ferry' }, check), limit);
  if (failure !== 'exited with 7') throw new Error(`The check ${failure}: ${errors}`);
  return lines;
}

export const ORDINARY = ['worktree', 'temporary', 'child', 'loopback'];
