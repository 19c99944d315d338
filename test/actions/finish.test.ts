import { expect, test } from 'vitest';
import { commitFile, pair, plannedPair } from '../support/pairing.ts';

test('finish waits for the work and a pass, and then closes with a retro that has no blanks', async () => {
  const project = plannedPair({ plan: '# Fares\n- Price a trip\n' });
  expect(project.run('finish')).toMatchObject({
    exit: 2,
    stderr: expect.stringContaining('T1 is in progress'),
  });
  pair(project, 'bo', 'ready', 'Mind the edges');
  commitFile(project, 'fare.js', 'two\n');
  pair(project, 'ada', 'submit', 'Price a trip');
  await expect.poll(() => pair(project, 'bo', 'approve').exit).toBe(0);
  expect(project.status().attention).toContainEqual(expect.objectContaining({ kind: 'finished' }));
  expect(project.refused('finish', '--merge')).toContain('no branch of its own');

  project.run('verify', '--run', 'test -f ../mended');
  expect(project.run('finish')).toMatchObject({
    exit: 1,
    stderr: expect.stringContaining('../mended failed'),
  });
  project.write('../mended', '').ok('retro', 'draft');
  pair(project, 'ada', 'retro', 'It went well.');
  const finishing = project.start('finish');
  await expect.poll(() => finishing.stdout).toContain('Waiting for a retro from bo.');
  pair(project, 'bo', 'retro', 'We should have tested zone 0.');
  expect(await finishing.exited).toBe(0);

  expect(finishing.stdout).toMatch(
    /Team ferry is closed.\nWriting the review.\nThe review: .*ferry\/review.html/,
  );
  expect(project.json('.popcorn-xp/ferry/.closed.json').close_check_skipped).toBe(false);
  const retro = project.read('.popcorn-xp/ferry/RETRO.md');
  expect(retro).toMatch(
    /1 of 1 task done[^]*ada: It went well[^]*Recommendations\n- We should have tested zone 0/,
  );
  expect(retro).not.toContain('{');
});

test('finish keeps what the lead has written in a draft, and drops its blanks', () => {
  const project = plannedPair();
  project.ok('auto', 'off');
  project.session('task-abandon', 'T1', 'Not today');
  project.ok('retro', 'draft');
  const path = '.popcorn-xp/ferry/RETRO.md';
  project.write(path, project.read(path).replace('{what to do again}', 'Small tasks'));
  for (const agent of ['ada', 'bo']) pair(project, agent, 'retro', 'Short.');
  expect(project.ok('finish')).toContain('is closed, with T2 not done');
  expect(project.read(path)).toContain('- Small tasks');
  expect(project.read(path)).not.toMatch(/\{|Recommendations/);
});
