import fs from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { examine } from '../../../src/doctor/doctor.ts';
import { raiseAdvice, resolveAdvice } from '../../../src/protocols/pairing/operations/advice.ts';
import { initTeam } from '../../../src/protocols/pairing/operations/init.ts';
import { claimSeat, releaseSeat } from '../../../src/protocols/pairing/operations/seats.ts';
import { completeTask } from '../../../src/protocols/pairing/operations/completion.ts';
import { abandonTask, initTask } from '../../../src/protocols/pairing/operations/tasks.ts';
import { readSession } from '../../../src/protocols/pairing/operations/team-write.ts';
import { Refusal } from '../../../src/platform/errors.ts';
import { scratchFolder } from '../../support/project.ts';
import { seeded } from '../../support/properties.ts';

const [TASKS, AGENTS, ROLES] = [
  ['T1', 'T2', 'T3'],
  ['ada', 'bo', 'cy'],
  ['driver', 'navigator', 'advisor'],
];

/** The rules, stated apart from the code. Each step says whether it is allowed, and if so applies itself. */
class Model {
  tasks = Object.fromEntries(
    TASKS.map((id) => [id, { ended: null, revision: 0, driver: null, navigator: null, advisor: null }]),
  );
  turns = [];
  objections = [];
  raised = 0;

  claim(id, agent, role) {
    const task = this.tasks[id];
    const others = Object.values(this.tasks).filter((other) => other !== task && !other.ended);
    if (task.ended) return false;
    if (task[role] !== null) return task[role] === agent;
    if (others.some((other) => other[role] === agent)) return false;
    if (role !== 'advisor' && [task.driver, task.navigator].includes(agent)) return false;
    if (role === 'driver') {
      const resumes = this.turns.at(-1)?.id === id && this.turns.at(-1).agent === agent;
      if (others.some(({ driver }) => driver !== null)) return false;
      if (!resumes && this.turns.findLast((turn) => turn.id !== id)?.agent === agent) return false;
      this.turns.push({ id, agent });
    }
    Object.assign(task, { [role]: agent, revision: task.revision + 1 });
    return true;
  }

  release(id, agent) {
    const task = this.tasks[id];
    const held = task.ended ? [] : ROLES.filter((role) => task[role] === agent);
    for (const role of held) task[role] = null;
    if (held.length > 0) task.revision += 1;
    return true;
  }

  complete(id) {
    const task = this.tasks[id];
    if (task.ended === 'abandoned' || this.objections.length > 0) return false;
    return Boolean(Object.assign(task, { ended: 'done', revision: task.revision + 1 }));
  }

  abandon(id) {
    const task = this.tasks[id];
    if (!task.ended) Object.assign(task, { ended: 'abandoned', revision: task.revision + 1 });
    return task.ended === 'abandoned';
  }

  expected() {
    return Object.entries(this.tasks).map(([id, { ended, revision, ...seats }]) => ({
      id,
      status: ended ?? (Object.values(seats).some(Boolean) ? 'in_progress' : 'open'),
      ...seats,
      meta: { revision },
    }));
  }
}

const STEPS = {
  claim: (team, model, id, agent, role) => [
    model.claim(id, agent, role),
    claimSeat(team, id, agent, role, null),
  ],
  release: (team, model, id, agent) => [model.release(id, agent), releaseSeat(team, id, agent)],
  complete: (team, model, id, agent) => [model.complete(id), completeTask(team, id, agent, 'done', '')],
  abandon: (team, model, id) => [model.abandon(id), abandonTask(team, id, '')],
  object(team, model) {
    model.objections.push(`OBJ-1-${(model.raised += 1)}`);
    return [
      true,
      raiseAdvice(team, { type: 'OBJECTION', id: model.objections.at(-1), author: 'bo', text: 'Wrong' }),
    ];
  },
  resolve: (team, model) => [
    model.objections.length > 0,
    resolveAdvice(team, model.objections.pop() ?? 'OBJ-0-0', 'FIXED', ''),
  ],
};

test('any sequence of task operations does what the rules say', async () => {
  const folder = scratchFolder();
  const names = fc.constantFrom(
    'claim',
    'claim',
    'claim',
    'claim',
    'claim',
    'release',
    'release',
    'complete',
    'abandon',
    'object',
    'resolve',
    'resolve',
  );
  const steps = fc.array(
    fc.tuple(
      names,
      fc.constantFrom(...TASKS),
      fc.constantFrom(...AGENTS),
      fc.constantFrom('driver', ...ROLES),
    ),
    { maxLength: 30, size: 'max' },
  );
  const property = fc.asyncProperty(steps, async (sequence) => {
    const team = { root: fs.mkdtempSync(join(folder, 'run-')), team: 'ferry' };
    const model = new Model();
    await initTeam(team.root, { name: 'ferry', agents: AGENTS });
    for (const id of TASKS) await initTask(team, id);
    for (const [name, ...args] of sequence) {
      const [isAllowed, operation] = STEPS[name](team, model, ...args);
      expect(
        await operation.then(
          () => true,
          (error) => (error instanceof Refusal ? false : error),
        ),
      ).toBe(isAllowed);
      expect(readSession(team).tasks).toMatchObject(model.expected());
    }
    expect(examine(team).filter(({ fault }) => fault.includes('lock'))).toEqual([]);
    fs.rmSync(team.root, { recursive: true });
  });
  await fc.assert(property, seeded(60));
});
