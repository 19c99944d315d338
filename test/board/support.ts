import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { createInterface } from 'node:readline';
import { onTestFinished } from 'vitest';
import { hook } from '../support/hook-events.ts';
import { POPCORN } from '../support/project.ts';

/** Sends events as one agent's client does. Its transcript lies where that client keeps them. */
export function clientOf(project, agent, client = 'claude') {
  const session = `session-of-${agent}`;
  const transcript = `../home/.${client}/projects/shop/${session}.jsonl`;
  const common = { session_id: session, transcript_path: project.path(transcript), cwd: project.root };
  const event = (name, fields) => ({ hook_event_name: name, ...common, ...fields });
  const options = { client, env: { POPCORN_AGENT: agent } };
  const send = (name, fields = {}) => hook(project, event(name, fields), options);
  return {
    session,
    transcript,
    event,
    send,
    /** Stops as often as the hook makes it go on. */
    stop(fields = {}) {
      const isBlocked = ({ exit, output }) => exit === 2 || output.decision === 'block';
      while (isBlocked(send('Stop', fields)));
    },
    log: (...lines) => project.append(transcript, lines.map((line) => `${JSON.stringify(line)}\n`).join('')),
  };
}

export const command = (text, id = text) => ({
  tool_name: 'Bash',
  tool_input: { command: text },
  tool_use_id: id,
});

export function agentIn(project, name, options) {
  return project.status(options).agents.find((agent) => agent.name === name);
}

export function needsIn(project, options) {
  return project.status(options).attention.map(({ kind, subject }) => `${kind} ${subject}`);
}

export function feedOf(project, kinds, ...args) {
  const lines = project
    .ok('feed', '--json', '--once', ...args)
    .split('\n')
    .filter(Boolean);
  return lines.map((line) => JSON.parse(line)).filter(({ kind }) => kinds.includes(kind));
}

const RUNS_HOOKS = `
  const { spawnSync } = require('child_process');
  require('readline').createInterface(process.stdin).on('line', (input) => {
    spawnSync(process.execPath, [process.argv[1], 'hook', 'claude'], { input });
    console.log('sent');
  });`;

/** A process that runs the hook for each event that it is given, as a client does, and that can be killed. */
export function clientProcess(project, agent) {
  const env = { ...project.env, POPCORN_AGENT: agent };
  const child = spawn(process.execPath, ['-e', RUNS_HOOKS, POPCORN], { cwd: project.root, env });
  onTestFinished(() => child.kill('SIGKILL'));
  const lines = createInterface(child.stdout);
  return {
    async send(event) {
      child.stdin.write(`${JSON.stringify(event)}\n`);
      await once(lines, 'line');
    },
    async kill() {
      child.kill('SIGKILL');
      await once(child, 'exit');
    },
  };
}
