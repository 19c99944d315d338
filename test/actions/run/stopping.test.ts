import fs from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { linesSent, paneOf, partsUp, started, withStandIns } from '../../support/team.ts';
import { actorsIn, AGENTS, canSandbox, projectToRun, startRun } from './support.ts';

describe.runIf(canSandbox)('a run', () => {
  test('stops when it is interrupted, taken down or out of time, and goes on where it was', async () => {
    const project = projectToRun();
    const first = startRun(
      project,
      ...AGENTS,
      '--setup',
      `echo once >> ${project.base}/setups`,
      '--no-last-review',
    );
    const before = await started(project, 'ada');
    await first.shows('the run has started');
    first.child.kill('SIGINT');
    expect(await first.result()).toMatchObject({ exit: 1, reason: 'It was interrupted.' });
    expect(partsUp(project)).toEqual([]);

    const second = startRun(project, '--no-last-review');
    expect((await started(project, 'ada', 2)).session).toBe(before.session);
    await second.shows('the run has started');
    project.ok('down', '--force');
    expect(await second.result()).toMatchObject({ exit: 1, reason: 'Its panes were ended.' });

    const third = await startRun(project, '--timeout', '1s').result();
    expect(third).toMatchObject({ exit: 1, team: 'fares', reason: 'It reached its time limit of 1s.' });
    expect(project.read('../setups')).toBe('once\n');
  });

  test('restarts a client, retries an error, and calls the lead for a login', async () => {
    const project = projectToRun();
    const run = startRun(project, ...AGENTS);
    await started(project, 'ada');
    await paneOf(project, 'ada').send('crash');
    await started(project, 'ada', 2);
    await paneOf(project, 'ada').send('fail API Error: 529 Overloaded');
    await run.shows(/lost its client.*restarting, 1 of 3[^]*trying again in 5s, 1 of 6/);
    expect(project.status().attention.map(({ kind }) => kind)).not.toContain('failed');
    await expect.poll(() => linesSent(project).at(-1)).toContain('Go on from where you were');
    await paneOf(project, 'ada').send('fail Please run /login');
    expect(await run.result()).toMatchObject({
      exit: 3,
      outcome: 'needs_you',
      reason: expect.stringContaining('/login'),
    });
  });

  test('does not call done what is not on the branch', async () => {
    const project = projectToRun();
    const run = startRun(project, ...AGENTS);
    const { pair, write, doTask } = actorsIn(project, await started(project, 'ada'));
    await doTask('ada', 'bo', 'fare.js');
    await started(project, 'reviewer');
    write('fare.js', 'tidied by the reviewer\n');
    pair('reviewer', 'approve');
    expect(await run.result()).toMatchObject({
      exit: 3,
      reason: expect.stringContaining('has changed in fare.js'),
    });
  });

  test('does not call done a last task that ended badly', async () => {
    const project = projectToRun();
    const run = startRun(project, ...AGENTS, '--no-last-review');
    const { cwd } = await started(project, 'ada');
    await started(project, 'bo');
    project.ok('session', 'task-complete', 'T1', 'ada', 'failed', 'It corrupts rows', { cwd });
    for (const agent of ['ada', 'bo']) await paneOf(project, agent).send('rest');
    expect(await run.result()).toMatchObject({
      exit: 3,
      reason: expect.stringContaining('T1 ended as "failed"'),
    });
  });

  test('starts nobody after a failed setup', async () => {
    const project = projectToRun();
    const run = startRun(project, ...AGENTS, '--setup', 'echo No network; exit 4');
    expect(await run.result()).toMatchObject({ exit: 1, reason: expect.stringContaining('exited with 4') });
    expect([run.stderr.includes('No network'), partsUp(project)]).toEqual([true, []]);
  });

  test('starts no Gemini that would ask for trust', async () => {
    const project = withStandIns(projectToRun(), ['gemini']);
    expect(await startRun(project, '--agent', 'ada=claude,bo=gemini').result()).toMatchObject({
      exit: 3,
      reason: expect.stringContaining(`cd ${project.root} && claude && gemini`),
    });
    expect(project.has('../stand-in.log')).toBe(false);
  });

  test('is refused where it could not keep to the sandbox', () => {
    const project = projectToRun();
    const refusal = (...args) => project.refused('run', '../fares.md', ...args);
    expect(refusal(...AGENTS, '--args', 'bo=--dangerously-skip-permissions')).toContain('out of its sandbox');
    project.write('../home/.codex/config.toml', 'sandbox_mode = "read-only"\n');
    expect(refusal('--agent', 'ada=codex')).toContain('overrides no denial');
    withStandIns(project, ['opencode', 'copilot', 'gemini']);
    expect(refusal('--agent', 'ada=opencode')).toContain('cannot hold OpenCode to a sandbox');
    expect(refusal('--agent', 'ada=gemini', '--args', 'ada=-y')).toContain('out of its sandbox');
    expect(refusal('--agent', 'ada=copilot', '--args', 'ada=--allow-all-paths')).toContain(
      'out of its sandbox',
    );
    fs.writeFileSync(join(project.env.PATH, 'copilot'), '#!/bin/sh\necho 1.0.90\n');
    expect(refusal('--agent', 'ada=copilot')).toContain('For a run, popcorn needs Copilot CLI 1.0.102');
    project.write('../home/.gemini/settings.json', { security: { toolSandboxing: true } });
    expect(refusal('--agent', 'ada=gemini')).toContain('security.toolSandboxing in');
    project.write('../home/.copilot/settings.json', { sandbox: { enabled: true } });
    expect(refusal('--agent', 'ada=copilot')).toContain('sets sandbox.enabled');
    const bwrap = join(project.env.PATH, 'bwrap');
    fs.rmSync(bwrap);
    expect(refusal(...AGENTS)).toContain('needs bubblewrap');
    fs.writeFileSync(bwrap, '#!/bin/sh\necho No permission to create a namespace >&2; exit 1\n', {
      mode: 0o755,
    });
    expect(refusal(...AGENTS)).toContain('No sandbox can start here: No permission');
    expect(project.git('branch', '--list', 'popcorn/*')).toBe('');
  });
});
