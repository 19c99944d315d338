import fc from 'fast-check';
import { expect, test, vi } from 'vitest';
import { MAX_WAKES_WITHOUT_WORK } from '../../src/protocols/messages/waking.ts';
import { bash } from '../support/hook-events.ts';
import { pair, plannedPair } from '../support/pairing.ts';
import { seeded } from '../support/properties.ts';
import { StandInClient } from './support.ts';

/** An agent behind a stand-in for Claude Code. `act` takes one turn, given what the agent has been told. */
class Agent {
  isWoken = true;
  turns = 0;
  heard = '';

  constructor(project, name, act) {
    Object.assign(this, {
      project,
      name,
      act,
      client: new StandInClient(project, 'claude', { agent: name }),
    });
  }

  async run(...words) {
    const { said } = pair(this.project, this.name, ...words);
    this.heard += `${said}\n${(await this.client.send(bash('pair'))).context}\n`;
  }

  async takeTurn() {
    this.isWoken = false;
    this.turns += 1;
    this.heard += (await this.client.send('UserPromptSubmit')).context;
    for (let wasHeld = false; ; wasHeld = true) {
      await this.act(this);
      const { block } = await this.client.send({ hook_event_name: 'Stop', stop_hook_active: wasHeld });
      if (block === null) break;
      this.heard += `${block}\n`;
    }
    void this.client.send('Stop', '--wait').then(({ exit }) => (this.isWoken ||= exit === 2));
  }
}

const CALLS_LEAD = ['standstill', 'unwakeable', 'gate_gave_way'];

/** Gives turns to whoever is woken, until the work is done or the lead is called. A lost turn is a time-out. */
async function play(project, agents) {
  const ending = () => {
    const { tasks, attention } = project.status();
    if (tasks.every(({ status }) => status === 'done')) return 'done';
    return attention.some(({ kind }) => CALLS_LEAD.includes(kind)) ? 'lead' : null;
  };
  for (let looks = 0; ;) {
    const next = await vi.waitUntil(
      () => agents.find(({ isWoken }) => isWoken) ?? (++looks % 10 === 0 && ending()),
      { timeout: 90_000, interval: 100 },
    );
    if (typeof next === 'string') return next;
    await next.takeTurn();
  }
}

const script =
  (...turns) =>
  async (agent) => {
    for (const words of turns.shift() ?? []) await agent.run(...words);
  };
const ONE_TASK = { plan: '# Fares\n- Price a trip\n' };

test('a go-ahead in an FYI reaches the driver that waits for it', async () => {
  const project = plannedPair(ONE_TASK);
  const bo = new Agent(
    project,
    'bo',
    script([['ready', 'Zones']], [['advise', 'fyi', 'Go ahead and commit']], [['approve']]),
  );
  const ada = new Agent(project, 'ada', script([['log', 'Drafted, please review']], [['submit', 'Priced']]));
  expect(await play(project, [bo, ada])).toBe('done');
  expect(ada.heard).toMatch(/> Go ahead and commit\n\nNext: .*pair submit/);
});

test('a driver that rests for no reason is reminded once, and then the lead is called', async () => {
  const project = plannedPair(ONE_TASK);
  const agents = [
    new Agent(project, 'bo', script([['ready', 'Zones']])),
    new Agent(project, 'ada', script()),
  ];
  expect(await play(project, agents)).toBe('lead');
  expect(agents.map(({ turns }) => turns)).toEqual([1, 2]);
  expect(agents[1].heard).toMatch(/waiting for you[^]*Next: Do T1/);
});

test('a pair that does as it is told needs four requests of protocol for a task, and is woken for nothing else', async () => {
  const project = plannedPair();
  const bo = new Agent(
    project,
    'bo',
    script([['ready', 'Zones']], [['approve'], ['submit', 'Printed'], ['retro', 'Fine']]),
  );
  const ada = new Agent(
    project,
    'ada',
    script(
      [
        ['submit', 'Priced'],
        ['ready', 'Names'],
      ],
      [['approve'], ['retro', 'Fine']],
    ),
  );
  expect(await play(project, [bo, ada])).toBe('done');
  expect([ada.turns, bo.turns]).toEqual([2, 2]);
});

/** What an agent may do in place of what it was told to. */
const SLIPS = [
  null,
  ['say', 'Looks good, go ahead'],
  ['say', 'ok'],
  ['log', 'Please review'],
  ['advise', 'fyi', 'Approved'],
  ['advise', 'smell', 'A long name'],
  ['advise', 'objection', 'Zone 0 is free'],
  ['ready', 'Zones'],
  ['submit', 'Priced'],
  ['approve'],
];

/** The first command in the last thing that the agent was told to do. */
function asTold({ heard }) {
  const told = heard.slice(Math.max(...['Next: ', 'popcorn needs'].map((start) => heard.lastIndexOf(start))));
  const [, verb] = /pair (ready|submit|approve|answer|retro)/.exec(told) ?? [];
  if (verb !== 'answer') return verb ? [verb, 'As you say'] : null;
  return [verb, /(OBJ|SML)-\d+-\d+/.exec(told)?.[0] ?? '', 'rejected', 'The caller checks that'];
}

const { seed, numRuns } = seeded(3);
const slips = fc.array(fc.option(fc.nat(SLIPS.length - 1), { nil: undefined, freq: 2 }), {
  minLength: 14,
  maxLength: 14,
});

test.each(fc.sample(slips, { seed, numRuns }).map((each) => [each]))(
  'the turn is never lost among agents that use the wrong verb, skip steps and rest at odd times: %j',
  async (choices) => {
    const project = plannedPair();
    const act = async (agent) => {
      for (let step = 0; step < 4; step += 1) {
        const choice = choices.shift();
        const words = choice === undefined ? asTold(agent) : SLIPS[choice];
        if (words === null) return;
        await agent.run(...words);
      }
    };
    const agents = ['ada', 'bo'].map((name) => new Agent(project, name, act));
    expect(['done', 'lead']).toContain(await play(project, agents));
    for (const { turns } of agents) expect(turns).toBeLessThan(2 * MAX_WAKES_WITHOUT_WORK);
  },
);
