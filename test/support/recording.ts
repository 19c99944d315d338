import { join } from 'node:path';
import { chatLine, minutesAgo, NOON, PAIR, state } from './board.ts';
import { REPOSITORY, TEAM } from './project.ts';

export const DEMO_RECORDING = join(REPOSITORY, 'recordings/demo.jsonl');
export const MARKUP =
  '</script><img src=x onerror="document.title=1"> | [link](http://example.invalid) ```\x1b]0;owned\x07';

/** Twelve minutes in which an objection blocks for ten, the driver stalls and is nudged, and a key is leaked in two pieces. */
export function writeRecording(project) {
  const step = (minute, op, name, content) => {
    const path = name.startsWith('/') ? name.slice(1) : `${TEAM}/${name}`;
    return {
      t: minute * 60_000,
      op,
      path,
      at: NOON + minute * 60_000,
      text: typeof content === 'string' ? content : JSON.stringify(content),
    };
  };
  const nudge = {
    version: 1,
    type: 'message',
    id: 'm-1',
    at: minutesAgo(-8),
    from: 'lead',
    to: 'ada',
    category: 'NUDGE',
    text: 'Rotate "sk-abc123"',
    team: 'ferry',
    task: 'T1',
  };
  const delivery = { version: 1, type: 'delivered', id: 'm-1', at: minutesAgo(-9), route: 'hook' };
  const lines = [
    { format: 'popcorn-recording', version: 1, started: minutesAgo(0) },
    step(0, 'write', '/@team', 'ferry'),
    ...Object.entries({
      ...PAIR,
      'agent-state/ada.json': state('driver', 'driving', '1', 0),
      'ADVICE.md': '# Advice\n',
    }).map((file) => step(0, 'write', ...file)),
    step(1, 'append', 'ADVICE.md', '\n### OBJECTION OBJ-1-01 — open (by bo)\nKey sk-ab'),
    step(1.01, 'append', 'ADVICE.md', `c123 is in the code ${MARKUP}\n`),
    step(8, 'write', '/.popcorn-xp/.console/inbox/ada.jsonl', `${JSON.stringify(nudge)}\n`),
    step(8, 'write', 'tasks/T1/back-forth.md', chatLine(-8, 'lead', 'nudge', nudge.text)),
    step(9, 'append', '/.popcorn-xp/.console/inbox/ada.jsonl', `${JSON.stringify(delivery)}\n`),
    step(10, 'append', 'tasks/T1/back-forth.md', chatLine(-10, 'ada', 'answer', 'On it')),
    step(11, 'append', 'ADVICE.md', '\n### OBJ-1-01 — FIXED\nMoved to the vault\n'),
    step(12, 'write', '.retro-bo.md', 'Check for keys sooner\n'),
    { t: 12.5 * 60_000, op: 'end' },
  ];
  project.write('session.jsonl', lines.map((line) => `${JSON.stringify(line)}\n`).join(''));
  return project;
}
