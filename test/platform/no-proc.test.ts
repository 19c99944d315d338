import { spawn } from 'node:child_process';
import fs from 'node:fs';
import { hostname } from 'node:os';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { agentIn, clientOf, clientProcess } from '../board/support.ts';
import { LoopProject } from '../protocols/loop/support.ts';
import { pairProject } from '../support/project.ts';

const SESSION = '.popcorn-xp/.console/identity/agents/ada.json';

function hideProc(project) {
  project.env.NODE_OPTIONS = `--require ${JSON.stringify(join(import.meta.dirname, 'no-proc.cjs'))}`;
  return project;
}

/** A process that has been given the ID of one which started an hour before it, and that earlier one's name. */
function successor() {
  const child = spawn(process.execPath, ['-e', 'setInterval(() => {}, 1000)'], { stdio: 'ignore' });
  onTestFinished(() => child.kill('SIGKILL'));
  const started = Math.floor(Date.now() / 1000) - 3600;
  return { child, earlier: `${child.pid}:${started}@${hostname().slice(0, 20)}.0` };
}

test('without /proc, a killed client has exited, even when another process has its ID', async () => {
  const project = hideProc(pairProject());
  const client = clientProcess(project, 'ada');
  await client.send(clientOf(project, 'ada').event('UserPromptSubmit'));
  // Seconds since 1970, as only `ps` gives them.
  expect(project.json(SESSION).process).toMatch(/^\d+:\d{10}@/);
  const feed = project.start('feed');
  await expect.poll(() => feed.stdout).toContain('T1');
  expect(agentIn(project, 'ada').liveness).toBe('active');
  await client.kill();
  await expect.poll(() => feed.stdout).toContain('exited: its process is gone');

  project.write(SESSION, { ...project.json(SESSION), process: successor().earlier });
  expect(agentIn(project, 'ada')).toMatchObject({ liveness: 'exited', evidence: { source: 'process' } });
});

test("without /proc, aborting a loop signals no process that merely has its runner's ID", async () => {
  const project = hideProc(new LoopProject()).reach('spec');
  const { child, earlier } = successor();
  const state = join(project.env.HOME, '.local/state');
  const record = fs
    .readdirSync(state, { recursive: true })
    .find((path) => path.endsWith('greet/record.json'));
  fs.symlinkSync(earlier, join(state, record, '../runner.lock'));
  project.ok('loop', 'abort', 'greet');
  expect(project.loop().state).toBe('aborted');
  child.kill('SIGKILL');
  await expect.poll(() => child.signalCode).toBe('SIGKILL');
});
