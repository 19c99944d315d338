// Each store with its ordinary size, and the options of a project in which it has `size` items.
import { iso, jsonLines, TEAM } from './sessions.js';

export const TRANSCRIPT = 'transcript.jsonl';

const many = (size, make) => Array.from({ length: size }, (_, number) => make(number));
const minutesAgo = (minutes) => new Date(Date.now() - minutes * 60_000).toISOString();

function mailboxes(size) {
  const minute = (number) =>
    minutesAgo(size - number)
      .slice(0, 16)
      .replace('T', ' ');
  const question = (number) =>
    `\n## [${minute(number)}] QUESTION: Rule ${number}\nTo: BO\n\nWhich rule applies?\n`;
  const answer = (number) =>
    `\n## [${minute(number)}] ANSWER: The second\nRe: [${minute(number)}] QUESTION: Rule ${number}\n\nSee src/rules.ts:4.\n`;
  return {
    '.agents/comms/ADA.md': many(size / 2, question).join(''),
    '.agents/comms/BO.md': many(size / 2, answer).join(''),
  };
}

function expiredHolds(size) {
  const reservation = (number) => ({
    version: 1,
    type: 'reserve',
    at: minutesAgo(size - number + 120),
    expires_at: minutesAgo(size - number + 60),
    agent: `solo${number % 5}`,
    scope: `lib/part-${number}`,
    task: null,
    overlaps: [],
  });
  return { '.popcorn-xp/.console/agents.jsonl': jsonLines(many(size, reservation)) };
}

function closedTeams(size) {
  const team = (number) => [
    [`.popcorn-xp/old-${number}/LOG.md`, '# Log\n'],
    [`.popcorn-xp/old-${number}/.closed.json`, JSON.stringify({ closed_at: iso(Date.now()) })],
  ];
  return Object.fromEntries(many(size, team).flat());
}

function snapshots(size) {
  const snapshot = (number) => ({
    version: 1,
    type: 'snapshot',
    at: minutesAgo((size - number) / 10),
    id: `s${number}`,
    parent: number === 0 ? null : `s${number - 1}`,
    head: null,
    marks: [
      number === 0 ? { reason: 'start', subject: 'T6' } : { reason: 'checkpoint', subject: `step ${number}` },
    ],
    files: [
      {
        path: `src/file-${number % 20}.ts`,
        now: { hash: `h${number}`, edits: [[0, 0, `export const step${number} = ${number};\n`.repeat(10)]] },
      },
    ],
  });
  return { [`${TEAM}/.code/snapshots.jsonl`]: jsonLines(many(size, snapshot)) };
}

function transcript(size) {
  const answer = (number) => ({
    type: 'assistant',
    timestamp: minutesAgo(1),
    message: {
      id: `msg_${number}`,
      model: 'claude-sonnet',
      content: [{ type: 'text', text: 'The tests pass. '.repeat(100) }],
      usage: { input_tokens: 1000, output_tokens: 400 },
    },
  });
  return { [TRANSCRIPT]: jsonLines(many(size, answer)) };
}

const docFolders = (size) =>
  Object.fromEntries(many(size, (number) => [`docs/page-${number}/index.md`, 'Text\n']));

export const STORES = [
  { name: 'Checkpoints and their events', ordinary: 100, project: (checkpoints) => ({ checkpoints }) },
  { name: 'Chat messages', ordinary: 100, project: (chats) => ({ chats }) },
  { name: 'Advice items', ordinary: 100, project: (advice) => ({ advice }) },
  { name: 'Messages in an inbox', ordinary: 100, project: (messages) => ({ messages }) },
  { name: 'Mailbox entries', ordinary: 100, project: (size) => ({ files: mailboxes(size) }) },
  { name: 'Expired holds', ordinary: 50, project: (size) => ({ files: expiredHolds(size) }) },
  { name: 'Closed teams', ordinary: 10, project: (size) => ({ files: closedTeams(size) }) },
  { name: 'Snapshots', ordinary: 50, project: (size) => ({ files: snapshots(size) }) },
  { name: 'Answers in a transcript', ordinary: 500, project: (size) => ({ files: transcript(size) }) },
  { name: 'Folders in `docs/`', ordinary: 100, project: (size) => ({ files: docFolders(size) }) },
];
