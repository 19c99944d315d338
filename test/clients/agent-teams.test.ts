import { expect, test } from 'vitest';
import { hasWaiter } from '../../src/protocols/messages/waking.ts';
import { hook } from '../support/hook-events.ts';
import { Project, TEAM } from '../support/project.ts';
import { claude } from './claude.ts';
import { connect, openClient } from './support.ts';
import { allowTools, eventually } from './teammates.ts';

const create = (subject) => ({ tool: 'TaskCreate', input: { subject, description: subject } });
const update = (taskId, status) => ({ tool: 'TaskUpdate', input: { taskId, status } });
const spawn = (name) => ({
  tool: 'Agent',
  input: { name, subagent_type: 'general-purpose', description: 'Pair', prompt: `Your part is ${name}'s.` },
});

/** Gives each teammate its own steps. One with `after` waits until the teammate has been told that. */
function cast(model, steps) {
  const told = { lead: '', ada: '', bo: '' };
  model.follow(({ text }) => {
    const name = /Your part is (\w+)'s/.exec(text)?.[1];
    const who = text.includes('Lead the team') ? 'lead' : name;
    told[who] = text;
    const [next] = steps[who];
    return next && text.includes(next.after ?? '') ? steps[who].shift() : { say: 'Waiting.' };
  });
  return told;
}

test.for(['in-process', 'tmux'])(
  'teammates (%s) are guarded and woken, move the seats with TaskUpdate, and retire after a compaction',
  { timeout: 600_000 },
  async (mode) => {
    const project = new Project().initGit();
    project.ok('init', 'ferry', '--mode', 'team', '--agents', 'ada,bo');
    project.write('plan.md', '# Fares\n- Price a trip\n- Price a transfer\n');
    project.ok('plan', 'plan.md');
    project.ok('hooks', 'install', 'claude');
    allowTools(project);
    project.configure({ agentTeams: { writeInbox: mode === 'in-process' } });
    const model = await connect(project, claude);
    Object.assign(project.env, {
      CLAUDE_CODE_EXPERIMENTAL_AGENT_TEAMS: '1',
      CLAUDE_CODE_ENABLE_TODO_TOOLS: '1',
    });

    const write = (path) => ({ write: project.path(path), text: 'export {};\n' });
    const steps = {
      lead: [
        create('Read the code'),
        create('Price a trip'),
        create('Navigate T1'),
        create('Price a transfer'),
        spawn('ada'),
        spawn('bo'),
      ],
      ada: [
        update('2', 'in_progress'),
        write('src/fare.ts'),
        { ...update('2', 'completed'), after: 'Zone 0 is free' },
        { run: `${TEAM}/session resolve OBJ-1-01 FIXED "It costs one fare"` },
        update('2', 'completed'),
        update('4', 'in_progress'),
      ],
      bo: [
        update('3', 'in_progress'),
        write('src/mine.ts'),
        { ...update('4', 'in_progress'), after: 'Take T2' },
        write('src/transfer.ts'),
      ],
    };
    const told = cast(model, steps);
    const tasks = () => project.status().tasks;
    const rests = (name) =>
      eventually(() => hasWaiter({ root: project.root, team: null }, name), `${name} rests`).toBe(true);
    await openClient(project, claude, { args: ['--teammate-mode', mode, '--', 'Lead the team'] });

    await eventually(() => told.bo).toContain('you are the navigator of T1');
    await eventually(() => project.has('src/fare.ts')).toBe(true);
    expect(project.has('src/mine.ts')).toBe(false);
    expect(tasks()[0]).toMatchObject({ id: 'T1', driver: 'ada', navigator: 'bo' });
    await rests('ada');

    project.session('advice', 'OBJECTION', 'OBJ-1-01', 'bo', 'Zone 0 is free');
    await eventually(() => told.ada).toContain('another agent must drive T2');
    expect(told.ada).toContain('answered before you complete the task');
    expect(tasks()).toMatchObject([{ status: 'done' }, { status: 'open' }]);
    await eventually(() => told.bo).toContain('ada has completed T1');
    expect(told.lead).not.toContain('Zone 0 is free');

    project.ok('nudge', 'bo', 'Take T2');
    await eventually(() => project.has('src/transfer.ts')).toBe(true);
    expect(tasks()[1]).toMatchObject({ id: 'T2', status: 'in_progress', driver: 'bo' });
    expect(project.read('.popcorn-xp/context-store.log')).toMatch(
      /:ada +src\/fare\.ts[^]*:bo +src\/transfer\.ts/,
    );
    await rests('bo');

    hook(project, { hook_event_name: 'PostCompact', trigger: 'auto', teammate_name: 'bo' });
    project.write(
      `${TEAM}/handoff-bo.md`,
      'Transfers are begun.\nThe table is read.\nNo test yet.\nMind zone 0.\nNothing is open.\n',
    );
    project.ok('nudge', 'bo', 'Wrap up');
    await eventually(() => project.status().agents.find(({ name }) => name === 'bo').phase).toBe('shutdown');
    expect(tasks()[1]).toMatchObject({ id: 'T2', driver: null });
  },
);
