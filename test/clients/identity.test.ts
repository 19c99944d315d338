import { describe, expect, test } from 'vitest';
import { isDead } from '../../src/platform/processes.ts';
import { TEAM } from '../support/project.ts';
import { claude } from './claude.ts';
import { codex } from './codex.ts';
import { DialogAnswerer } from './support-lead.ts';
import { openClient } from './support.ts';
import { codexOnDaemon, eventually, hookedTeam, Teammate, turn } from './teammates.ts';

const AS_NAVIGATOR = 'you are the navigator of T1';
const LONG = { timeout: 600_000 };
const write = (project, path = 'src/fare.ts') => ({ write: project.path(path), text: 'export {};\n' });

test('two Codex sessions on one daemon are two agents, and a third is nobody', LONG, async () => {
  const { project, models } = await hookedTeam(codex);
  const bo = await Teammate.start(project, models.codex, codexOnDaemon, 'bo');
  const ada = await Teammate.start(project, models.codex, codexOnDaemon, 'ada');
  expect(ada.session).toMatchObject({ process: bo.session.process, isProcessShared: true });

  expect((await bo.does(write(project)))[1]).toContain(AS_NAVIGATOR);
  const before = bo.requests.length;
  expect((await ada.wokenBy(() => project.ok('nudge', 'ada', 'Zones first'))).news).toContain(
    '> Zones first',
  );
  expect(bo.requests).toHaveLength(before);

  project.ok('agent', 'send', '--as', 'cy', '--to', 'bo', '--category', 'INFO', 'For bo alone');
  const pane = await openClient(project, codexOnDaemon);
  const told = await turn(models.codex, () => pane.send('Tidy up'), [write(project, 'notes.md')]);
  expect(told.join()).not.toContain('For bo alone');
  expect(project.has('notes.md')).toBe(true);

  await ada.does({ run: `${TEAM}/session state ada driver driving T1 - Zones` }, write(project));
  expect(project.has('src/fare.ts')).toBe(true);
  expect(project.json(`${TEAM}/agent-state/ada.json`)).toMatchObject({
    updated_by: 'ada',
    next_action: 'Zones',
  });
});

test.for(['quits', 'is killed'])(
  'a waiter ends when its Codex %s, though the daemon lives on',
  LONG,
  async (how) => {
    const { project, models } = await hookedTeam(codex);
    // The daemon reports the end a minute later, just when the holder of the turn would be reminded.
    const cy = await Teammate.start(project, models.codex, codexOnDaemon, 'cy');
    expect(cy.session.isProcessShared).toBe(true);
    const { waiter } = cy;
    if (how === 'quits') await cy.pane.send('/quit');
    else cy.pane.tmux.run('kill-pane', '-t', cy.pane.id);
    await eventually(() => isDead(waiter)).toBe(true);
    await cy.notWokenBy(() => project.ok('nudge', 'cy', 'Anyone there?'));
  },
);

describe.for([
  { who: 'claude', client: claude, args: [], resume: ['--resume'], nested: 'claude -p Summarise' },
  {
    who: 'codex',
    client: codex,
    args: ['--no-daemon'],
    resume: ['resume'],
    nested: 'codex exec --dangerously-bypass-hook-trust --sandbox workspace-write Summarise </dev/null',
  },
  { who: 'codex on its daemon', client: codexOnDaemon, args: [], resume: ['resume'] },
])('$who', LONG, ({ client, args, resume, nested }) => {
  async function navigator() {
    const { project, models } = await hookedTeam(client);
    const model = models[client.name];
    return { project, model, bo: await Teammate.start(project, model, client, 'bo', args) };
  }

  test('stays its agent after /clear, and when resumed with the variable of another', async () => {
    const { project, bo } = await navigator();
    const first = bo.session.sessionId;
    await bo.pane.send('/clear');
    await eventually(() => bo.pane.screen()).not.toContain('The script has ended');
    expect((await bo.does(write(project)))[1]).toContain(AS_NAVIGATOR);
    const { sessionId } = bo.session;
    expect(sessionId).not.toBe(first);
    expect((await bo.wokenBy(() => project.ok('nudge', 'bo', 'Look again'))).news).toContain('> Look again');

    await bo.pane.send('/exit');
    await eventually(() => bo.pane.ask('pane_dead')).toBe('1');
    bo.pane = await openClient(project, client, {
      args: [...resume, sessionId, ...args],
      env: { POPCORN_AGENT: 'ada' },
    });
    expect((await bo.does(write(project)))[1]).toContain(AS_NAVIGATOR);
    expect((await bo.wokenBy(() => project.ok('nudge', 'bo', 'Once more'))).news).toContain('> Once more');
    expect(project.has('src/fare.ts')).toBe(false);
  });

  test.runIf(nested)('is not taken over by a headless client that it starts', async () => {
    const { project, model, bo } = await navigator();
    const { sessionId } = bo.session;
    const before = model.log.length;
    const own = [{ run: `PATH='${project.env.PATH}' ${nested}`, escalate: true }];
    const childs = [
      { ...write(project, 'summary.md'), meanwhile: () => project.ok('nudge', 'bo', 'Not for the child') },
    ];
    model.follow(({ session }) => {
      if (session !== sessionId) return childs.shift();
      // Codex answers for a command that is still running, so the parent holds still until the child is done.
      return (
        own.shift() ?? {
          say: 'Done.',
          meanwhile: () => eventually(() => project.has('summary.md')).toBe(true),
        }
      );
    });
    await bo.pane.send('Ask a helper');
    await new DialogAnswerer([bo.pane]).until(() => project.has('summary.md'), 90_000);
    await eventually(() => bo.requests.at(-1).text).toContain('Not for the child');
    const byChild = model.log.slice(before).filter(({ session }) => session !== sessionId);
    expect(byChild.length).toBeGreaterThan(0);
    expect(byChild.map(({ text }) => text).join()).not.toContain('Not for the child');
    expect(project.has('summary.md')).toBe(true);
    await bo.rests();
    expect(bo.session).toMatchObject({ sessionId, endedAt: null });
  });
});
