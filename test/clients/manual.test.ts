import fs from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { withSandboxTools } from '../support/fence.ts';
import { POPCORN, Project } from '../support/project.ts';
import { tmuxOf } from '../support/tmux.ts';
import { claude } from './claude.ts';
import { codex } from './codex.ts';
import { DialogAnswerer, paneOf } from './support-lead.ts';
import { connect } from './support.ts';

/** The first shell block of a page that starts a team. */
function wayIn(page, command = 'popcorn up') {
  const text = fs.readFileSync(join(import.meta.dirname, '../..', page), 'utf8');
  const blocks = [...text.matchAll(/^```sh\n(.*?)^```/gms)].map(([, block]) => block);
  return blocks.find((block) => block.includes(command));
}

test.for(['docs/teams.md'])('the lines of %s start a team on its first task', async (page) => {
  const project = new Project().initGit();
  fs.symlinkSync(POPCORN, join(project.env.PATH, 'popcorn'));
  const models = [
    await connect(project, claude, { isTrusted: false }),
    await connect(project, codex, { isTrusted: false }),
  ];
  for (const model of models) model.follow(() => ({ say: 'I have read my brief.' }));
  const tmux = tmuxOf(project);
  const shell = tmux.open(['bash', '-ec', wayIn(page)]);
  await expect.poll(() => shell.ask('pane_dead_status')).toBe('0');

  const human = new DialogAnswerer(['craftsman', 'expert'].map((agent) => paneOf(project, agent)));
  await human.until(() => models.every(({ log }) => log.length > 0), 60_000);
  await human.until(() => project.status().agents.every(({ state }) => state === 'resting'), 60_000);
  expect(project.status().tasks[0]).toMatchObject({
    title: 'Total the basket',
    driver: 'craftsman',
    navigator: 'expert',
  });
  for (const { log } of models) expect(log[0].news).toContain('Total the basket');
  expect(project.ok('down')).toContain('is down');
});

test('the lines of the README name the step that gives trust, and ask the model nothing before it', async () => {
  const project = withSandboxTools(new Project().initGit());
  fs.symlinkSync(POPCORN, join(project.env.PATH, 'popcorn'));
  fs.writeFileSync(join(project.env.PATH, 'npm'), '#!/bin/sh\n', { mode: 0o755 });
  const models = [
    await connect(project, claude, { isTrusted: false }),
    await connect(project, codex, { isTrusted: false }),
  ];
  const shell = tmuxOf(project).open(['bash', '-ec', wayIn('README.md', 'popcorn run')]);
  await expect.poll(() => shell.ask('pane_dead_status'), { timeout: 120_000 }).toBe('3');
  expect(shell.screen()).toContain('trust');
  expect(models.flatMap(({ log }) => log)).toEqual([]);
});
