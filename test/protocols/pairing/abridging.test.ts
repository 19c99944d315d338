import fs from 'node:fs';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { abridge } from '../../../src/actions/abridge.ts';
import { readAbridgement } from '../../../src/protocols/pairing/abridging/abridgement.ts';
import { PAIRING_KINDS } from '../../../src/protocols/pairing/files.ts';
import { raiseAdvice, resolveAdvice } from '../../../src/protocols/pairing/operations/advice.ts';
import { declareState } from '../../../src/protocols/pairing/operations/agent-state.ts';
import { postChat } from '../../../src/protocols/pairing/operations/chat.ts';
import { completeTask } from '../../../src/protocols/pairing/operations/completion.ts';
import { claimSeat, releaseSeat } from '../../../src/protocols/pairing/operations/seats.ts';
import { correctTask, initTask } from '../../../src/protocols/pairing/operations/tasks.ts';
import { readSession } from '../../../src/protocols/pairing/operations/team-write.ts';
import { openAdvice } from '../../../src/protocols/pairing/rules/advice.ts';
import { closeAdvice, closeReasons } from '../../../src/protocols/pairing/rules/close-check.ts';
import { strictFaults } from '../../../src/protocols/pairing/rules/health.ts';
import { pairingNeeds } from '../../../src/protocols/pairing/rules/needs.ts';
import { Project, TEAM } from '../../support/project.ts';
import { seeded } from '../../support/properties.ts';

const ABRIDGEMENT = '.popcorn-xp/.console/cache/past-ferry.json';
const AT = '2026-03-09T12:00:00Z';

/** Every task but the last is done. Each had an objection and a smell, which were answered. */
function longProject(tasks) {
  const texts = { 'LOG.md': '# Log\n', 'ADVICE.md': '# Advice\n', 'events.jsonl': '' };
  const event = (name, payload) =>
    (texts['events.jsonl'] += `${JSON.stringify({ event: name, recorded_at: AT, payload })}\n`);
  for (let number = 1; number <= tasks; number += 1) {
    const task = `T${number}`;
    const [driver, navigator] = (tasks - number) % 2 === 0 ? ['ada', 'bo'] : ['bo', 'ada'];
    const isDone = number < tasks;
    texts[`tasks/${task}/meta.json`] = isDone
      ? { status: 'done' }
      : { status: 'in_progress', driver, navigator };
    texts[`tasks/${task}/back-forth.md`] = `\n### ${AT} | from=${navigator} | kind=note\nFine\n`;
    texts['LOG.md'] += `\n## Task ${task} — Driver @${driver}, Navigator @${navigator}${' '.repeat(60)}\n`;
    texts['LOG.md'] += `\n### Checkpoint\nPriced zone ${number}, in €\n`;
    event('task_claim', { task, agent: driver, role: 'driver' });
    event('task_claim', { task, agent: navigator, role: 'navigator' });
    event('checkpoint', { task, agent: driver, summary: `Priced zone ${number}, in €` });
    for (const [type, id] of [
      ['OBJECTION', `OBJ-${number}-01`],
      ['SMELL', `SML-${number}-01`],
    ]) {
      texts['ADVICE.md'] +=
        `\n### ${type} ${id} — open (by ${navigator})\nRounds down\n\n### ${id} — FIXED\nRounds up\n`;
      event('advice', { id, type, agent: navigator, text: 'Rounds down' });
      event('resolve', { id, outcome: 'FIXED', by: driver });
    }
    if (!isDone) continue;
    texts['LOG.md'] += `\n### Task complete\nTask ${task} by @${driver} — done\n`;
    event('task_complete', { task, agent: driver, driver, outcome: 'done' });
  }
  const project = new Project().write('.popcorn-xp/.active-team', 'ferry\n');
  for (const [name, text] of Object.entries(texts)) project.write(`${TEAM}/${name}`, text);
  project.write(`${TEAM}/agent-state/ada.json`, { role: 'driver', phase: 'driving', task_id: tasks });
  return project.write(`${TEAM}/agent-state/bo.json`, {
    role: 'navigator',
    phase: 'navigating',
    task_id: tasks,
  });
}

const teamOf = ({ root }) => ({ root, team: 'ferry' });
const present = (project) => readSession(teamOf(project), PAIRING_KINDS, { onlyPresentAnd: [] });

/** Files that were written a moment ago are not abridged yet. */
async function abridged(project) {
  await expect.poll(() => (abridge(teamOf(project)), readAbridgement(teamOf(project)))).not.toBeNull();
  return project;
}

test('what is read of a long session does not grow with its past', async () => {
  const sizes = [];
  for (const tasks of [20, 200]) {
    const session = present(await abridged(longProject(tasks)));
    expect([session.amountOf('tasks'), session.amountOf('advice')]).toEqual([tasks, 2 * tasks]);
    sizes.push(
      [session.tasks, session.advice, session.events, session.log.entries].map(({ length }) => length),
    );
  }
  expect(sizes[1]).toEqual(sizes[0]);
});

const task = fc.constantFrom('1', '5', '19', '20', '21');
const agent = fc.constantFrom('ada', 'bo', 'cy');
const id = fc.constantFrom('OBJ-5-01', 'OBJ-5-02', 'OBJ-20-01', 'OBJ-20-02', 'OBJ-19-01');
const operation = (run, ...args) => fc.tuple(...args).map((values) => [run, values]);

function append({ root }, name, text) {
  fs.appendFileSync(`${root}/${TEAM}/${name}`, text);
}

function rewrite({ root }, name, from, to) {
  const path = `${root}/${TEAM}/${name}`;
  fs.writeFileSync(path, fs.readFileSync(path, 'utf8').replace(from, to));
}

const BY_HAND = [
  [append, ['ADVICE.md', '\n### OBJECTION OBJ–5–01 — open\nWrong again\n']],
  [append, ['ADVICE.md', '\nOBJECTION: no ID\n']],
  [append, ['ADVICE.md', '\nAs in OBJ-7-01.\n']],
  [append, ['ADVICE.md', '\n```\n']],
  [append, ['LOG.md', '\n## Task T5 — Driver @cy, Navigator @bo\n']],
  [append, ['LOG.md', '\n### Task Complete\n']],
  [append, ['events.jsonl', 'torn\n']],
  [append, ['tasks/T5/back-forth.md', `\n### ${AT} | from=bo | kind=ESCALATION\nWrong\n`]],
  [rewrite, ['ADVICE.md', 'OBJ-5-01 — FIXED', 'OBJ-5-01 — MAYBE']],
  [rewrite, ['ADVICE.md', '# Advice', '```\nOBJ.']],
  [rewrite, ['ADVICE.md', /[^]*/, '# Advice\n']],
  [rewrite, ['ADVICE.md', 'Rounds up', 'Rounds\0up']],
  [rewrite, ['tasks/T5/meta.json', 'done', 'open']],
  [rewrite, ['tasks/T5/meta.json', '"done"', '"in_progress","driver":"cy"']],
];

const steps = fc.oneof(
  fc.constantFrom(...BY_HAND),
  operation(initTask, task),
  operation(claimSeat, task, agent, fc.constantFrom('driver', 'navigator'), fc.constant(null)),
  operation(releaseSeat, task, agent),
  operation(completeTask, task, agent, fc.constant('done'), fc.constantFrom('', 'OBJ-20-01: FIXED')),
  operation(correctTask, task, agent, agent),
  operation(postChat, task, agent, fc.constant('note'), fc.constantFrom('Fine', 'OBJ-20-01: FIXED')),
  operation(
    raiseAdvice,
    fc.record({ type: fc.constant('OBJECTION'), id, author: agent, text: fc.constant('No') }),
  ),
  operation(resolveAdvice, id, fc.constant('REJECTED'), fc.constantFrom('', 'It is right')),
  operation(
    declareState,
    fc
      .record({ agent, task })
      .map((who) => ({ ...who, role: 'driver', phase: 'driving', blockedOn: '', nextAction: '' })),
  ),
);

async function outcomeOf(project, [run, args]) {
  const result = await Promise.resolve(run(teamOf(project), ...args)).catch(({ message }) => message);
  const session = present(project);
  const verdicts = [
    result,
    pairingNeeds(session).map(({ text }) => text),
    closeReasons(session),
    closeAdvice(session),
    strictFaults(session),
    session.ledger.problems,
    openAdvice(session.advice).map(({ id, line, text }) => [id, line, text]),
    session.teammates.map(({ name, role, phase, task }) => [name, role, phase, task]),
    project.read(`${TEAM}/LOG.md`),
    project.read(`${TEAM}/ADVICE.md`),
  ];
  return JSON.parse(JSON.stringify(verdicts).replaceAll(project.root, ''));
}

test('whatever is done next, an abridged session does and says what a whole one does', async () => {
  const run = fc.array(fc.tuple(steps, fc.boolean()), { minLength: 1, maxLength: 10, size: 'max' });
  const property = fc.asyncProperty(run, async (all) => {
    const short = longProject(20);
    const whole = longProject(20);
    await abridged(short);
    for (const [step, abridgesAgain] of all) {
      expect(await outcomeOf(short, step)).toEqual(await outcomeOf(whole, step));
      if (abridgesAgain) abridge(teamOf(short));
    }
  });
  await fc.assert(property, {
    ...seeded(15),
    examples: BY_HAND.map((step) => [
      [
        [step, true],
        [BY_HAND[1], false],
      ],
    ]),
  });
});

test('a command abridges a long session and mends a damaged abridgement, and a refusal or a look does not', () => {
  const project = longProject(60);
  project.refused('session', 'task-claim', '60', 'cy', 'driver');
  project.ok('status');
  expect(project.has(ABRIDGEMENT)).toBe(false);
  const first = project.run('session', 'close-check');
  const saved = project.read(ABRIDGEMENT);
  expect(project.run('session', 'close-check')).toEqual(first);
  project.write(ABRIDGEMENT, saved.slice(0, 100));
  expect(project.run('session', 'close-check')).toEqual(first);
  expect(project.read(ABRIDGEMENT)).toBe(saved);
  expect(JSON.parse(project.session('advice-status', 'json'))).toHaveLength(120);
});

test('health says the same with settled messages left out, and still of one that was never acknowledged', () => {
  const records = Array.from({ length: 300 }, (_, number) => {
    const stamp = { version: 1, id: `m-${number}`, at: AT };
    const category = number === 7 ? 'HANDOFF' : 'INFO';
    const message = {
      type: 'message',
      from: 'bo',
      to: 'ada',
      category,
      text: 'Yours',
      team: null,
      task: null,
    };
    return [message, { type: 'delivered', route: 'hook' }].map((each) =>
      JSON.stringify({ ...stamp, ...each }),
    );
  });
  const inbox = '.popcorn-xp/.console/inbox/ada.jsonl';
  const project = longProject(5).write(inbox, `${records.flat().join('\n')}\ntorn\n`);
  const whole = project.session('health');
  expect(whole).toMatch(/ada has not acknowledged bo's HANDOFF[^]*ada.jsonl:601/);
  expect(project.json(ABRIDGEMENT).value.inboxes.entries).toBe(4);
  expect(project.session('health')).toBe(whole);
});
