import { expect, test } from 'vitest';
import { changedLines, codeProject, FARE, JOURNAL, needsOf, say } from '../protocols/code/support.ts';
import { TEAM } from '../support/project.ts';
import { claude } from './claude.ts';
import { codex } from './codex.ts';
import { connect, openClient, runClient } from './support.ts';

const session = (words) => ({ run: `${TEAM}/session ${words}` });

/** A real model takes seconds over its next step, and the scripted one must not outrun the snapshot. */
const afterSnapshot = (project, text, step) => ({
  ...step,
  meanwhile: () => expect.poll(() => project.read(JOURNAL)).toContain(text),
});

test.for([
  { how: "in codex's sandbox, with hooks", client: codex, hasHooks: true },
  { how: "in codex's sandbox, with no hooks", client: codex, hasHooks: false },
  { how: 'under claude', client: claude, hasHooks: true },
])('$how, what a shell changed is tied to the objection that it answers', async ({ client, hasHooks }) => {
  const project = codeProject();
  if (hasHooks) project.ok('hooks', 'install', client.name);
  const model = await connect(project, client);
  const act = (agent, steps) => {
    model.script([...steps, { say: 'Done.' }]);
    return runClient(project, client, client.sessionArgs, { POPCORN_AGENT: agent });
  };

  await act('ada', [
    { run: 'touch .git/planted' },
    { run: 'sed -i s/250/25/ src/fare.ts' },
    session('log "ada: a lower fare"'),
  ]);
  if (client === codex) expect(model.requests.main[1]).toContain('Read-only file system');
  await act('bo', [
    session('diff bo'),
    session('advice OBJECTION OBJ-1-01 bo "src/fare.ts:3 has lost a digit"'),
  ]);
  expect(model.requests.main[1]).toContain('+  return 25 + zone * 40;');
  await act('ada', [
    afterSnapshot(project, '"reason":"advice"', { run: 'sed -i s/25/240/ src/fare.ts' }),
    session('resolve OBJ-1-01 FIXED "The base fare is 240 now"'),
    afterSnapshot(project, '"reason":"answer"', { run: 'echo "// later" >> src/fare.ts' }),
    session('task-complete 1 ada done'),
  ]);

  await expect.poll(() => project.read(JOURNAL)).toContain('"reason":"end"');
  expect(changedLines(project.ok('diff', 'OBJ-1-01'))).toEqual([
    '-  return 25 + zone * 40;',
    '+  return 240 + zone * 40;',
  ]);
  expect(needsOf(project, 'unreviewed')).toMatchObject([
    { text: 'T1 was completed with 3 lines that bo has not seen' },
  ]);
});

test('the interactive codex, whose sandbox ends the worker, has its snapshots taken by the next hook', async () => {
  const project = codeProject().write('src/fare.ts', FARE.replace('250', '25'));
  say(project, 'advice', 'OBJECTION', 'OBJ-1-01', 'bo', 'src/fare.ts:3 has lost a digit');
  project.ok('hooks', 'install', 'codex');
  const model = await connect(project, codex);
  model.script([
    { run: 'touch .git/planted; sed -i s/25/240/ src/fare.ts' },
    session('resolve OBJ-1-01 FIXED "The base fare is 240 now"'),
    afterSnapshot(project, '"reason":"answer"', { run: 'echo "// later" >> src/fare.ts' }),
    afterSnapshot(project, '// later', { say: 'The fare is repaired.' }),
  ]);
  const pane = await openClient(project, codex, { env: { POPCORN_AGENT: 'ada' } });
  await pane.send('Do your part.');
  await pane.shows('The fare is repaired.');
  expect(project.has('.git/planted')).toBe(false);
  expect(changedLines(project.ok('diff', 'OBJ-1-01'))).toEqual([
    '-  return 25 + zone * 40;',
    '+  return 240 + zone * 40;',
  ]);
});
