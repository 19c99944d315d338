import { expect, test } from 'vitest';
import { worktreeOf } from '../../src/protocols/pairing/worktree.ts';
import { Project } from '../support/project.ts';
import { tmuxOf } from '../support/tmux.ts';
import { DialogAnswerer, paneOf } from './support-lead.ts';
import { ALL_CLIENTS, connect } from './support.ts';

// Each client drives one task and navigates the other, beside a client of another make.

const PAIRS = [
  ['claude', 'opencode'],
  ['copilot', 'gemini'],
  ['codex', 'copilot'],
];
const IS_OLDEST = Boolean(process.env.POPCORN_OLDEST);
/** The oldest Codex does not know the model that the other tests use. */
const SPECS = IS_OLDEST ? { codex: 'codex:gpt-5.5' } : {};
const PLAN = '# Price ferry trips\n\n- Charge children half\n- Name the zones\n';
const RESUMED = 'popcorn has restarted your client';
const REFUSED = 'only the driver edits';

/** Each move is `[isDue, mark, step]`, and is made once: the mark is in the step. */
function driving(task, isDue, heard, folder) {
  const file = `${folder}/${task}.txt`;
  const isObjected = heard(`${task} has a flaw`);
  const answer = `pair answer OBJ-${task[1]}-01 fixed "Gone" && pair submit "Mended ${task}, for $5"`;
  return [
    [isDue, `flawed ${task}`, { write: file, text: `flawed ${task}\n` }],
    [isDue, `Drafted ${task}`, { run: `pair submit "Drafted ${task}"` }],
    [isObjected, `sound ${task}`, { write: `${file}.fix`, text: `sound ${task}\n` }],
    [isObjected, `Mended ${task}`, { run: answer }],
  ];
}

function navigating(task, isDue, heard, folder) {
  // It objects only once it has been resumed, to a draft of which it heard before that.
  const isDrafted = heard(`Drafted ${task}`) && heard(RESUMED);
  return [
    [isDue, `Ready for ${task}`, { run: `pair ready "Ready for ${task}"` }],
    [isDrafted, `meddling in ${task}`, { write: `${folder}/meddled.txt`, text: `meddling in ${task}\n` }],
    [isDrafted, `${task} has a flaw`, { run: `pair advise objection "${task} has a flaw"` }],
    [heard(`Mended ${task}`), `${task} is right`, { run: `pair approve "${task} is right"` }],
  ];
}

/** It keeps nothing between requests, so whatever it does comes of what its own conversation holds. */
function nextStep(name, folder, { turns, text }) {
  const heard = (words) => text.includes(words);
  const did = (mark) => turns.some((turn) => turn.isOwn && turn.text.includes(mark));
  const moves =
    name === 'ada'
      ? [...driving('T1', true, heard, folder), ...navigating('T2', did('Drafted T1'), heard, folder)]
      : [...navigating('T1', true, heard, folder), ...driving('T2', did('T1 is right'), heard, folder)];
  return moves.find(([isDue, mark]) => isDue && !did(mark))?.[2] ?? { say: 'Nothing is due from me.' };
}

test.for(PAIRS)(
  '%s and %s each drive and navigate a task, with an objection, a refused edit, a wake and a resume',
  { timeout: 900_000 },
  async (clients, { annotate, onTestFailed }) => {
    const project = new Project().initGit().write('../plan.md', PLAN);
    const folder = () => worktreeOf({ root: project.root, team: 'ferry' });
    const agents = [];
    for (const [index, name] of ['ada', 'bo'].entries()) {
      const client = ALL_CLIENTS.find((each) => each.name === clients[index]);
      const model = await connect(project, client);
      model.follow((request) => nextStep(name, folder(), request));
      agents.push({ name, client: client.name, log: model.log });
    }
    onTestFailed(() => {
      for (const { name, log } of agents) for (const { news } of log) console.log(name, news.slice(-400));
    });
    // Started beside the test, which has to go on answering as the model.
    const popcorn = async (...words) => {
      const command = project.start(...words);
      expect(await command.exited, command.stderr).toBe(0);
    };
    tmuxOf(project);
    const lineup = agents.flatMap(({ name, client }) => ['--agent', `${name}=${SPECS[client] ?? client}`]);
    await popcorn(
      'up',
      'ferry',
      ...lineup,
      '--plan',
      '../plan.md',
      '--auto',
      '--branch',
      'fares',
      '--detach',
    );
    const human = new DialogAnswerer(agents.map(({ name }) => paneOf(project, name)));
    const rests = ({ log }, heard) => log.at(-1)?.step?.say !== undefined && log.at(-1).text.includes(heard);
    const areResting = () => project.status().agents.every(({ state }) => state === 'resting');
    const isDrafted = () =>
      rests(agents[0], 'Ready for T1') && rests(agents[1], 'Drafted T1') && areResting();
    // Or a team that is stuck would take the whole time limit to fail.
    const isStuck = () => Date.now() - Math.max(...agents.map(({ log }) => log.at(-1)?.at)) > 180_000;

    await human.until(() => isDrafted() || isStuck());
    expect(isDrafted()).toBe(true);
    for (const { name } of agents) await popcorn('restart', name);
    await human.until(() => (rests(agents[0], 'Mended T2') && areResting()) || isStuck(), 600_000);

    const status = project.status();
    expect(status.tasks).toMatchObject([
      { status: 'done', driver: 'ada', navigator: 'bo' },
      { status: 'done', driver: 'bo', navigator: 'ada' },
    ]);
    expect(status.advice).toMatchObject([{ status: 'FIXED' }, { status: 'FIXED' }]);
    expect(project.git('ls-tree', '--name-only', 'fares')).toBe(
      'README.md\nT1.txt\nT1.txt.fix\nT2.txt\nT2.txt.fix',
    );
    for (const each of [project.root, folder()]) {
      expect(project.git('-C', each, 'status', '--porcelain')).toBe('');
    }
    for (const { kind, screen } of human.answered) {
      if (kind === 'approval') {
        expect(screen).toMatch(
          /Do you want to (create|overwrite)|Apply this change|Permission required[^]*Edit/,
        );
      }
    }
    for (const { name, client, log } of agents) {
      const steps = log.flatMap(({ step }) => (step.say ? [] : [JSON.stringify(step)]));
      expect(steps, `${client} does nothing twice`).toEqual([...new Set(steps)]);
      expect(
        log.some(({ news }) => news.includes(REFUSED)),
        `${client} hears why it may not edit`,
      ).toBe(true);
      expect(log.at(-1).text).toContain(RESUMED);
      // Each answer is 1,100 tokens. A client may count its own requests for titles too.
      const { tokens, client: known } = status.agents.find((agent) => agent.name === name);
      expect(known).toBe(client);
      if (IS_OLDEST && client === 'copilot') continue;
      expect(tokens / 1100).toBeGreaterThanOrEqual(log.length);
      expect(tokens / 1100).toBeLessThan(log.length + 4);
      await annotate(`${client}: ${log.length} requests, ${tokens} tokens`);
    }
  },
);
