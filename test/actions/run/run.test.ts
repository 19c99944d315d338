import fs from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { paneOf, partsUp, started } from '../../support/team.ts';
import { actorsIn, AGENTS, canSandbox, projectToRun, startRun } from './support.ts';

test.runIf(canSandbox)(
  'a run outlives its terminal, answers its last reviewer, and ends in a branch that merges',
  async () => {
    const project = projectToRun();
    const sent = join(project.base, 'sent');
    project.configure({ notifications: { command: `cat >> ${sent}`, afterSeconds: 600 } });
    project.write('.gitignore', 'installed\n').commit('Ignore what the setup makes');
    const first = startRun(project, ...AGENTS, '--setup', 'touch installed', '--verify', 'test -f installed');
    const ada = await started(project, 'ada');
    expect(ada.args.join(' ')).toMatch(/--permission-mode dontAsk .*"failIfUnavailable":true/);
    await first.shows('the run has started');
    first.child.kill('SIGHUP');
    expect(await first.exited).toBe(130);

    const second = startRun(project);
    const { pair, doTask } = actorsIn(project, ada);
    await doTask('ada', 'bo', 'fare.txt');
    expect((await started(project, 'reviewer')).context).toMatch(/git diff \w+ HEAD[^]*- T1 Price a trip/);
    pair('reviewer', 'flag', 'Infants are not priced');
    pair('reviewer', 'advise', 'objection', 'Nothing prices a return');
    for (const agent of ['ada', 'bo']) pair(agent, 'retro', 'Good. Next time, rotate sooner.');
    await paneOf(project, 'reviewer').send('rest');
    await second.shows(/driver of T2/);
    expect(pair('bo')).toContain('Nothing prices a return');
    await doTask('bo', 'ada', 'return.txt');

    const result = await second.result();
    expect(result).toMatchObject({
      exit: 0,
      outcome: 'done',
      reason: '2 tasks done, and test -f installed passed.',
      branch: 'popcorn/fares',
      flags: [{ agent: 'reviewer', text: 'Infants are not priced' }],
    });
    expect(fs.readFileSync(result.review, 'utf8')).toContain('Price a trip');
    expect(project.read('.popcorn-xp/fares/RETRO.md')).toMatch(
      /The pair missed: Nothing prices a return[^{]*- Next time, rotate sooner/,
    );
    expect(JSON.parse(fs.readFileSync(sent, 'utf8'))).toMatchObject({ kind: 'run_done', team: 'fares' });
    expect([partsUp(project), project.git('status', '--short'), project.has('fare.txt')]).toEqual([
      [],
      '',
      false,
    ]);

    expect(project.ok('run', '../fares.md')).toMatch(
      /^Finished: 2 tasks[^]*popcorn finish --merge --team fares/m,
    );
    project.write('README.md', 'Moved on.\n').commit('Move on');
    expect(project.ok('finish', '--merge')).toContain('Merged popcorn/fares into main');
    expect(project.read('return.txt')).toBe('fine\n');
  },
);
