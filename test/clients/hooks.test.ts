import { describe, expect, test } from 'vitest';
import { pairProject, TEAM } from '../support/project.ts';
import { claude } from './claude.ts';
import { codex } from './codex.ts';
import { connect, runClient } from './support.ts';

const NUDGE = 'Round the fare to whole cents';
const OBJECTION = 'Children are charged twice';

/** ada drives and bo navigates, with the hooks installed as a user would install them. */
async function hookedPair(client) {
  const project = pairProject().initGit();
  project.ok('hooks', 'install', client.name);
  return { project, model: await connect(project, client) };
}

function asMainAgent(client) {
  return async (project, model, agent, steps) => {
    model.script(steps);
    await runClient(project, client, client.sessionArgs, { POPCORN_AGENT: agent });
    return model.requests.main;
  };
}

async function asSubagent(project, model, agent, steps) {
  project.write(
    `.claude/agents/${agent}.md`,
    `---\nname: ${agent}\ndescription: A teammate\n---\nPair well.\n`,
  );
  model.script([{ spawn: agent }, { say: 'My teammate has finished.' }], steps);
  await runClient(project, claude, claude.sessionArgs);
  return model.requests.subagent;
}

describe.for([
  { who: "claude's main agent", client: claude, act: asMainAgent(claude) },
  { who: 'a subagent of claude', client: claude, act: asSubagent },
  { who: "codex's main agent", client: codex, act: asMainAgent(codex) },
])('$who', ({ client, act }) => {
  test('finds a nudge in its next model request, once', async () => {
    const { project, model } = await hookedPair(client);
    const requests = await act(project, model, 'ada', [
      { run: 'echo one', meanwhile: () => project.ok('nudge', 'ada', NUDGE) },
      { run: 'echo two' },
      { say: 'Done.' },
    ]);
    expect(requests.slice(0, 3).map((request) => request.split(NUDGE).length - 1)).toEqual([0, 1, 1]);
    expect(project.status().messages).toContainEqual(
      expect.objectContaining({ text: NUDGE, state: 'answered', route: 'hook' }),
    );
  });

  test('cannot stop until it has answered an objection', async () => {
    const { project, model } = await hookedPair(client);
    const requests = await act(project, model, 'ada', [
      { say: 'Done.', meanwhile: () => project.session('advice', 'OBJECTION', 'OBJ-1-01', 'bo', OBJECTION) },
      { run: `${TEAM}/session resolve OBJ-1-01 FIXED "They pay once"` },
      { say: 'Done now.' },
    ]);
    expect(requests[0]).not.toContain(OBJECTION);
    expect(requests[1]).toMatch(new RegExp(`each open objection answered before you stop.*${OBJECTION}`));
    expect(requests).toHaveLength(3);
    expect(project.status().advice).toMatchObject([{ id: 'OBJ-1-01', status: 'FIXED' }]);
  });

  test('may edit as the driver, and is refused as the navigator', async () => {
    const { project, model } = await hookedPair(client);
    const steps = [
      { write: project.path('src/fare.ts'), text: 'export const fare = 1;\n' },
      { say: 'Done.' },
    ];
    const requests = await act(project, model, 'bo', steps);
    expect(requests[1]).toContain('you are the navigator of T1, and only the driver edits');
    expect(project.has('src/fare.ts')).toBe(false);

    await act(project, model, 'ada', steps);
    expect(project.read('src/fare.ts')).toBe('export const fare = 1;\n');
    expect(project.read('.popcorn-xp/context-store.log')).toMatch(/ada.*src\/fare\.ts/);
  });
});

test("a generic subagent of claude is known by the name that it gives, and its lead's stop is never held", async () => {
  const { project, model } = await hookedPair(claude);
  project.session('task-release', 'T1', 'ada');
  project.session('advice', 'OBJECTION', 'OBJ-1-01', 'cy', OBJECTION);
  model.script(
    [{ spawn: 'general-purpose' }, { say: 'My teammate has finished.' }],
    [
      { run: `${TEAM}/session state bo navigator navigating T1` },
      { write: project.path('src/fare.ts'), text: 'mine\n' },
    ],
  );
  await runClient(project, claude, claude.sessionArgs);
  expect(model.requests.subagent[2]).toContain('you are the navigator of T1');
  expect(project.has('src/fare.ts')).toBe(false);
  expect(model.requests.main).toHaveLength(2);
  expect(project.status().attention).toContainEqual(expect.objectContaining({ kind: 'gate_gave_way' }));
});
