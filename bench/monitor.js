import { spawn } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import { dirname, join } from 'node:path';
import { setTimeout as delay } from 'node:timers/promises';
import { ENV, median, POPCORN, timed, usage } from './measure.js';
import { Watched } from './pty.js';
import { makeProject } from './sessions.js';
import { addTable, ms, percent, verdict } from './tables.js';

const AGENTS = ['ada', 'bo', ...Array.from({ length: 8 }, (_, index) => `extra${index + 2}`)];
const ORDINARY_ANSWERS = 500;

function writeTranscript(path, answers) {
  const content = [{ type: 'text', text: 'The tests pass. '.repeat(100) }];
  const counts = { input_tokens: 1000, output_tokens: 400 };
  const answer = (_, number) => ({
    type: 'assistant',
    message: { id: `m${number}`, content, usage: counts },
  });
  fs.mkdirSync(dirname(path), { recursive: true });
  fs.writeFileSync(
    path,
    Array.from({ length: answers }, answer)
      .map((line) => `${JSON.stringify(line)}\n`)
      .join(''),
  );
}

function eventOf(root, agent, name) {
  const transcript_path = join(`${root}-claude/projects/bench/${agent}.jsonl`);
  const call = { tool_name: 'Bash', tool_input: { command: 'npm test' }, tool_use_id: 'call' };
  return { hook_event_name: name, session_id: agent, transcript_path, cwd: root, ...call };
}

/** Runs the hook for each event, as a client does, and then stays alive. */
const CLIENT = `
  const [popcorn, ...events] = process.argv.slice(1);
  for (const input of events) require('child_process').spawnSync(process.execPath, [popcorn, 'hook', 'claude'], { input });
  console.log('sent');
  process.stdin.resume();`;

/** A client in the middle of a long tool call, with a transcript and a status file to be probed. */
async function startClient(root, agent) {
  const events = ['SessionStart', 'PreToolUse'].map((name) => eventOf(root, agent, name));
  writeTranscript(events[0].transcript_path, ORDINARY_ANSWERS);
  const args = ['-e', CLIENT, POPCORN, ...events.map((event) => JSON.stringify(event))];
  const client = spawn(process.execPath, args, { cwd: root, env: { ...ENV, POPCORN_AGENT: agent } });
  const status = { sessionId: agent, status: 'busy', statusUpdatedAt: Date.now() };
  fs.mkdirSync(`${root}-claude/sessions`, { recursive: true });
  fs.writeFileSync(`${root}-claude/sessions/${client.pid}.json`, JSON.stringify(status));
  await once(client.stdout, 'data');
  return client;
}

async function tenAgents() {
  const root = makeProject({ agents: AGENTS.length, at: Date.now() - 1_800_000 });
  const clients = await Promise.all(AGENTS.map((agent) => startClient(root, agent)));
  const viewer = new Watched([process.execPath, POPCORN], root);
  await viewer.shows('npm test');
  // Ages change every few seconds in their first minute.
  await delay(65_000);
  const before = usage(viewer.pty.pid).cpu;
  await delay(60_000);
  const cpu = ((usage(viewer.pty.pid).cpu - before) / 60_000) * 100;
  const seen = await viewer.delay(() => clients[0].kill('SIGKILL'), 'ada has exited');
  await viewer.stop();
  for (const client of clients) client.kill('SIGKILL');
  addTable(
    ['With 10 agents whose clients run', 'Measured', 'Target'],
    [
      ['CPU of the console at rest', percent(cpu), verdict('1%', cpu < 1)],
      ['From `kill -9` to the screen', ms(seen), verdict('3 s', seen < 3000)],
    ],
  );
}

function transcripts() {
  const rows = [1, 10, 100].map((scale) => {
    const root = makeProject();
    const event = eventOf(root, 'ada', 'PostToolUse');
    writeTranscript(event.transcript_path, ORDINARY_ANSWERS * scale);
    const options = { cwd: root, input: JSON.stringify(event), env: { ...ENV, POPCORN_AGENT: 'ada' } };
    const hook = () => timed([POPCORN, 'hook', 'claude'], options);
    const status = () => timed([POPCORN, 'status', '--json'], { cwd: root });
    const usually = (run) => median(Array.from({ length: 7 }, run));
    hook();
    const unread = [hook(), status()];
    // Each hook reads on by 2 MB.
    const megabytes = fs.statSync(event.transcript_path).size / 2 ** 20;
    for (let read = 0; read < megabytes; read += 2) hook();
    return [`${megabytes.toFixed(0)} MB`, ...[...unread, usually(hook), usually(status)].map(ms)];
  });
  addTable(
    ['Transcript', 'Hook, while it is unread', '`status` then', 'Hook, once read', '`status` then'],
    rows,
  );
}

export async function monitor() {
  await tenAgents();
  transcripts();
}
