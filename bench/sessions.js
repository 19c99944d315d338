import fs from 'node:fs';
import { dirname, join } from 'node:path';
import { SCRATCH } from './measure.js';

export const TEAM = '.popcorn-xp/bench';
export const EDIT_LOG = '.popcorn-xp/context-store.log';
export const iso = (at) => `${new Date(at).toISOString().slice(0, 19)}Z`;

/** So many times an ordinary session. */
export const sized = (scale) => ({
  tasks: 6 * scale,
  advice: 20 * scale,
  edits: 1000 * scale,
  messages: 20 * scale,
});

export const jsonLines = (records) => records.map((record) => `${JSON.stringify(record)}\n`).join('');

export function editLine(path, agent = 'ada', at = Date.now()) {
  return `${iso(at).slice(11, 19)}  EDIT       ${`popcorn-xp:${agent}`.padEnd(28)} ${path.padEnd(40)} (marked dirty)\n`;
}

/**
 * The files of a session in which every task but the last is done, and ada drives that one. Each task has three
 * checkpoints and chat messages. `checkpoints` and `chats` add so many more to the last.
 */
export function sessionFiles({
  tasks = 6,
  advice = 20,
  agents = 3,
  checkpoints = 0,
  chats = 0,
  at = Date.now(),
} = {}) {
  const files = { '.popcorn-xp/.active-team': 'bench\n' };
  const add = (name, text) => (files[`${TEAM}/${name}`] = (files[`${TEAM}/${name}`] ?? '') + text);
  const event = (name, payload) =>
    add('events.jsonl', `${JSON.stringify({ event: name, team: 'bench', recorded_at: iso(at), payload })}\n`);
  for (let number = 1; number <= tasks; number += 1) {
    const [task, isLast] = [`T${number}`, number === tasks];
    const [driver, navigator] = (tasks - number) % 2 === 0 ? ['ada', 'bo'] : ['bo', 'ada'];
    add(
      `tasks/${task}/meta.json`,
      JSON.stringify({
        task_id: task,
        title: `Task ${number}`,
        revision: 2,
        ...(isLast ? { status: 'in_progress', driver, navigator } : { status: 'done' }),
      }),
    );
    add('LOG.md', `\n${`## Task ${task} — Driver @${driver}, Navigator @${navigator}`.padEnd(118)}\n`);
    for (const [agent, role] of [
      [driver, 'driver'],
      [navigator, 'navigator'],
    ]) {
      event('task_claim', { task, agent, role });
    }
    for (let step = 0; step < 3 + (isLast ? checkpoints : 0); step += 1) {
      const text = `${driver}: step ${step} of ${task} is in, and the tests pass.`;
      add('LOG.md', `\n### Checkpoint\n${text}\n`);
      event('checkpoint', { task, agent: driver, summary: text });
    }
    for (let step = 0; step < 3 + (isLast ? chats : 0); step += 1) {
      add(
        `tasks/${task}/back-forth.md`,
        `\n### ${iso(at)} | from=${navigator} | kind=note\nStep ${step} looks right.\n`,
      );
      event('chat', { task, from: navigator, kind: 'note', message: `Step ${step} looks right.` });
    }
    if (!isLast) event('task_complete', { task, agent: driver, outcome: 'done' });
  }
  for (let number = 0; number < advice; number += 1) {
    const id = `SML-${(number % tasks) + 1}-${number}`;
    add(
      'ADVICE.md',
      `\n### SMELL ${id} — open (by bo)\nThis function does two things.\n${number < advice - 3 ? `\n### ${id} — NOTED\nSplit.\n` : ''}`,
    );
    event('advice', { id, type: 'SMELL', agent: 'bo' });
    if (number < advice - 3) event('resolve', { id, outcome: 'NOTED' });
  }
  const state = (role, phase, more) =>
    JSON.stringify({
      role,
      phase,
      task_id: `${tasks}`,
      next_action: 'Carry on',
      updated_at: iso(at),
      ...more,
    });
  add('agent-state/ada.json', state('driver', 'driving', { write_set: ['src'] }));
  add('agent-state/bo.json', state('navigator', 'waiting_on_driver', { navigator_ready: true }));
  for (let number = 2; number < agents; number += 1) {
    add(`agent-state/extra${number}.json`, state('advisor', 'bench', { task_id: '' }));
  }
  return files;
}

/** So many messages to ada, a second apart and all delivered. */
function inbox(messages, at) {
  const lines = Array.from({ length: messages }, (_, number) => {
    const stamp = {
      version: 1,
      id: `m-${number}`,
      at: new Date(at - (messages - number) * 1000).toISOString(),
    };
    const message = {
      from: 'bo',
      to: 'ada',
      category: 'INFO',
      text: `Note ${number}`,
      team: null,
      task: null,
    };
    return [
      { ...stamp, type: 'message', ...message },
      { ...stamp, type: 'delivered', route: 'hook' },
    ];
  });
  return messages > 0 ? { '.popcorn-xp/.console/inbox/ada.jsonl': jsonLines(lines.flat()) } : {};
}

/** `files` are further texts by path. */
export function makeProject({ edits = 1000, messages = 0, files = {}, ...size } = {}) {
  const root = fs.mkdtempSync(join(SCRATCH, 'project-'));
  const at = size.at ?? Date.now();
  const log = editLine('src/earlier.ts', 'ada', at).repeat(edits - 1) + editLine('src/newest.ts', 'ada', at);
  const texts = { ...sessionFiles(size), ...inbox(messages, at), [EDIT_LOG]: log, ...files };
  for (const [path, text] of Object.entries(texts)) {
    fs.mkdirSync(dirname(join(root, path)), { recursive: true });
    fs.writeFileSync(join(root, path), text);
  }
  return root;
}
