import fc from 'fast-check';
import { expect, test } from 'vitest';
import { boardAt } from '../../../src/board/board.ts';
import { readChanges } from '../../../src/files/reading/files.ts';
import { pairingNeeds } from '../../../src/protocols/pairing/rules/needs.ts';
import { sessionOf } from '../../../src/protocols/pairing/session.ts';
import { pairingHistories } from '../../../src/protocols/pairing/timeline.ts';
import { chatLine, editLine, filesFrom, minutesAgo, NOON, PAIR, state } from '../../support/board.ts';
import { TEAM } from '../../support/project.ts';
import { inPieces, seeded, trickyText } from '../../support/properties.ts';

// A console reads files append by append. It must come to what a fresh look does.

const CHAT = 'tasks/T1/back-forth.md';
const START = { ...PAIR, 'LOG.md': '', 'ADVICE.md': '', 'events.jsonl': '', [CHAT]: '' };
const event = (name, payload) => [
  'events.jsonl',
  `${JSON.stringify({ event: name, recorded_at: minutesAgo(1), payload })}\n`,
];
const raising = (type, id) => ['ADVICE.md', `\n### ${type} ${id} — open (by bo)\nAbout ${id}\n`];
const answer = (id) => ['ADVICE.md', `\n### ${id} — FIXED\nRounds up now\n`];

const appends = fc.oneof(
  fc.tuple(fc.constantFrom('LOG.md', 'ADVICE.md', CHAT), trickyText),
  fc.constantFrom(
    raising('OBJECTION', 'OBJ-1-01'),
    raising('OBJECTION', 'OBJ-1-02'),
    raising('SMELL', 'SML-1-01'),
    answer('OBJ-1-01'),
    answer('SML-1-01'),
    ['ADVICE.md', '\n### OBJECTION OBJ-1-03\n- Status: FIXED\n'],
    ['ADVICE.md', '\n### OBJ-1-02 — DONE\n'],
    ['ADVICE.md', '\n## Resolved\n'],
    ['ADVICE.md', '\n```\n'],
    ['LOG.md', '\n```\n'],
    ['LOG.md', '\n### Checkpoint\nada: priced\n'],
    ['LOG.md', '\n## Task T2 — Driver @bo, Navigator @ada\n'],
    ['LOG.md', '\n### Task complete\nTask T2 by @bo — done\n'],
    [CHAT, chatLine(1, 'ada', 'note', 'Fine')],
    [CHAT, chatLine(1, 'bo', 'ESCALATION', 'Wrong tariff')],
    [CHAT, chatLine(1, 'lead', 'decision:continue', 'Go on')],
    event('advice', { id: 'OBJ-1-01', type: 'OBJECTION', agent: 'bo', text: 'Lost' }),
    event('resolve', { id: 'OBJ-1-01', outcome: 'FIXED', by: 'ada' }),
    event('checkpoint', { agent: 'ada', task: 'T1', summary: 'ada: priced' }),
    event('chat', { task: 'T1', from: 'ada', kind: 'note', message: 'Fine' }),
    event('task_claim', { task: 'T2', agent: 'bo', role: 'driver' }),
  ),
);

function derivedFrom(files) {
  const session = sessionOf(files);
  const { advice, ledger, tasks, teammates, drives, logEntries } = session;
  const { problems, suspects, badOutcomes } = ledger;
  const derived = { advice, problems, suspects, badOutcomes, tasks, teammates, drives, logEntries };
  return { ...derived, needs: pairingNeeds(session), histories: pairingHistories(session) };
}

/** With no time of its own, an append tells no more than the file does. */
const append = (files, name, text) =>
  readChanges(files, [{ op: 'append', path: `${TEAM}/${name}`, at: null, text }]);

test('what is derived append by append equals what is derived at once, also after going back', () => {
  const steps = fc.array(fc.tuple(appends, fc.array(fc.nat(), { maxLength: 2 })), {
    maxLength: 30,
    size: 'max',
  });
  const property = fc.property(steps, fc.nat(), (all, back) => {
    const states = [{ files: filesFrom(START, null), texts: START }];
    for (const [[name, text], cuts] of all) {
      for (const piece of inPieces(text, cuts)) {
        const { files, texts } = states.at(-1);
        states.push({ files: append(files, name, piece), texts: { ...texts, [name]: texts[name] + piece } });
        derivedFrom(states.at(-1).files);
      }
    }
    const earlier = states[back % states.length];
    const [name, text] = answer('OBJ-1-02');
    const branch = {
      files: append(earlier.files, name, text),
      texts: { ...earlier.texts, [name]: earlier.texts[name] + text },
    };
    const followed = [states.at(-1), branch, earlier].map(({ files, texts }) => [derivedFrom(files), texts]);
    for (const [derived, texts] of followed) expect(derived).toEqual(derivedFrom(filesFrom(texts, null)));
  });
  fc.assert(property, seeded(40));
});

test('a console that saw undated entries arrive judges the agents as a fresh look does', () => {
  const old = {
    ...START,
    'agent-state/ada.json': state('driver', 'driving', '1', 30),
    'context-store.log': editLine(25, 'ada', 'a.ts'),
  };
  const texts = {
    'LOG.md': '\n### Checkpoint\nada: priced\n\n### Checkpoint\nbo: read it\n',
    'ADVICE.md': '\n### FYI FYI-1-01 — open (by ada)\nNote\n\n### FYI FYI-1-02 — open (by bo)\nNote\n',
  };
  const arrivals = Object.entries(texts).map(([name, text]) => ({
    op: 'append',
    path: `${TEAM}/${name}`,
    at: NOON,
    text,
  }));
  const verdicts = (files) =>
    boardAt(files, NOON).agents.map(({ name, liveness, due }) => [name, liveness, due]);
  expect(verdicts(readChanges(filesFrom(old), arrivals))).toEqual(
    verdicts(filesFrom({ ...old, ...texts }, NOON)),
  );
});
