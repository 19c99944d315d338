import fs from 'node:fs';
import { expect, test } from 'vitest';
import { Project } from '../support/project.ts';
import { tmuxOf } from '../support/tmux.ts';
import { claude } from './claude.ts';
import { codex } from './codex.ts';
import { AWKWARD_NOTE, nextStep, PLAN } from './story-agents.ts';
import { DialogAnswerer, paneOf } from './support-lead.ts';
import { connect } from './support.ts';

const AGENTS = { ada: 'claude', bo: 'codex', cy: 'codex' };

/** For each thing that found its reader at rest: the time from the model's saying it to the request that held it. */
function wakeTimes(log) {
  return log.flatMap(({ at, step: { tells, agent } }) => {
    const heard = log.find((each) => each.step.agent !== agent && each.at > at && each.news.includes(tells));
    const before = log.findLast((each) => each.step.agent === heard?.step.agent && each.at < heard.at);
    const wasResting = tells !== undefined && before?.step.say !== undefined && before.at < at;
    return wasResting ? [`${AGENTS[heard.step.agent]} ${((heard.at - at) / 1000).toFixed(1)} s`] : [];
  });
}

test(
  'from a bare repository, one command takes a team through three tasks to its retros',
  { timeout: 600_000 },
  async ({ annotate }) => {
    const project = new Project().initGit().write('../plan.md', PLAN);
    const models = [
      await connect(project, claude, { isTrusted: false }),
      await connect(project, codex, { isTrusted: false }),
    ];
    for (const model of models) model.follow(nextStep);
    const requests = () => models.flatMap(({ log }) => log).sort((a, b) => a.at - b.at);
    const tmux = tmuxOf(project);

    const agents = Object.entries(AGENTS).flatMap((pair) => ['--agent', pair.join('=')]);
    project.ok(
      'up',
      'ferry',
      ...agents,
      '--plan',
      '../plan.md',
      '--verify',
      'test -s README.md',
      '--auto',
      '--detach',
    );
    // The console has no part in it.
    const consolePane = tmux.panes().find((pane) => pane.ask('@popcorn').endsWith('/console'));
    await consolePane.shows('Charge children half');
    tmux.run('kill-pane', '-t', consolePane.id);

    const human = new DialogAnswerer(Object.keys(AGENTS).map((agent) => paneOf(project, agent)));
    const hasRetro = (agent) => project.has(`.popcorn-xp/ferry/.retro-${agent}.md`);
    await human.until(() => Object.keys(AGENTS).every(hasRetro), 500_000);

    const status = project.status();
    expect(status.tasks).toMatchObject([
      { id: 'T1', status: 'done', driver: 'ada', navigator: 'bo' },
      { id: 'T2', status: 'done', driver: 'bo', navigator: 'ada' },
      { id: 'T3', status: 'done', driver: 'ada', navigator: 'bo' },
    ]);
    expect(status.advice).toMatchObject([
      { id: 'OBJ-1-01', status: 'FIXED' },
      { id: 'OBJ-2-01', status: 'REJECTED' },
    ]);
    expect(status.messages.filter(({ category, route }) => category === 'NUDGE' || route === 'tmux')).toEqual(
      [],
    );
    expect(project.read('src/fare.js')).toContain('adult / 2');
    expect(project.git('log', '--format=%s')).toBe('T3\nT2\nT1 repaired\nT1\nStart');
    expect(status.tasks.map(({ review }) => review)).toEqual(['approved', 'approved', 'approved']);
    expect(project.read('.popcorn-xp/ferry/tasks/T1/back-forth.md')).toMatch(/costs \$5, see `fare`/);
    expect(project.json('.popcorn-xp/ferry/tasks/T1/meta.json').completion_note).toContain(AWKWARD_NOTE);
    expect(project.git('status', '--porcelain')).toBe('');
    const approvals = human.answered.filter(({ kind }) => kind === 'approval');
    for (const { screen } of approvals) {
      expect(screen).toMatch(/git commit|Do you want to (create|overwrite)/);
      expect(screen.slice(screen.lastIndexOf('Bash command'))).not.toMatch(/^\W*pair /m);
    }

    // A team at rest asks its models nothing. Only waiting can show that.
    await expect.poll(() => project.status().agents.map(({ liveness }) => liveness)).not.toContain('active');
    const count = requests().length;
    await new Promise((resolve) => setTimeout(resolve, 20_000));
    expect(requests()).toHaveLength(count);
    expect(project.has('.popcorn-xp/ferry/.closed.json')).toBe(false);

    expect(project.ok('down')).toContain('is down');
    const [recording] = fs
      .readdirSync(project.path('.popcorn-xp/.console/recordings'))
      .filter((name) => name.endsWith('.jsonl'));
    expect(project.read(`.popcorn-xp/.console/recordings/${recording}`)).toContain('No ferry sails east');

    const perAgent = Object.keys(AGENTS).map(
      (agent) => `${agent} ${requests().filter(({ step }) => step.agent === agent).length}`,
    );
    await annotate(
      `${count} model requests (${perAgent.join(', ')}), and ${models[0].asides + models[1].asides} for titles and suggestions`,
    );
    await annotate(
      `${human.answered.length - approvals.length} trust dialogs and ${approvals.length} approvals; ${((requests().at(-1).at - requests()[0].at) / 1000).toFixed(0)} s from the first request to the last`,
    );
    await annotate(
      `Wakes: ${wakeTimes(requests())
        .sort(new Intl.Collator('en', { numeric: true }).compare)
        .join(', ')}`,
    );
  },
);
