import { expect, test } from 'vitest';
import { readClientSession } from '../../src/protocols/identity/client-sessions.ts';
import { localPid } from '../../src/platform/processes.ts';
import { POPCORN, Project, TEAM } from '../support/project.ts';
import { tmuxOf } from '../support/tmux.ts';
import { DialogAnswerer, paneOf } from './support-lead.ts';
import { CLIENTS, connect } from './support.ts';

const HANDOFF = '## Handoff\n\nZones are priced.\nChildren are not.\nThe word is quince.\n';
/** Nearly all of each client's window. */
const FULL_CONTEXT = { claude: 820_000, codex: 215_000 };

test.for(CLIENTS)(
  "the lead sees $name's troubles, and settles each from the console",
  { timeout: 600_000 },
  async (client) => {
    const project = new Project().initGit();
    project.configure({ notifications: { command: 'cat >> told', afterSeconds: 0 } });
    const model = await connect(project, client, { isTrusted: false });
    const steps = [];
    model.follow(() => steps.shift() ?? { say: 'Nothing more to do.' });
    const tmux = tmuxOf(project);
    project.ok('init', 'ferry', '--agents', 'ada,bo');
    project.ok('assign', '--title', 'Price a trip', '--driver', 'ada', '--navigator', 'bo');
    project.session('ready', 'bo', 'T1', 'risk_check', 'Zone 0 is falsy');
    project.ok('up', '--agent', `ada=${client.name}`, '--detach');
    const lead = tmux.open([process.execPath, POPCORN]);
    const columns = client.name === 'claude' ? '100' : '56';
    tmux.run('resize-window', '-t', lead.id, '-x', columns, '-y', '30');
    const ada = () => project.status().agents.find(({ name }) => name === 'ada');
    const rests = (words) =>
      expect
        .poll(ada, { timeout: 60_000, interval: 500 })
        .toMatchObject({ state: 'resting', lastWords: words });
    async function press(key, shown) {
      lead.press(key);
      await lead.shows(shown);
    }

    await lead.shows(/ada's client asks you/);
    await press('F', /Yes, I trust|Trust and continue/);
    await press('Escape', 'help');
    await new DialogAnswerer([paneOf(project, 'ada')]).until(() => ada().state === 'resting');

    steps.push(
      { run: 'touch allowed\ngit commit --allow-empty -m allowed', escalate: true },
      { run: 'git commit --allow-empty -m denied', escalate: true },
    );
    project.ok('nudge', 'ada', 'Commit it');
    await lead.shows('waiting for you');
    await press('F', '1. Yes');
    expect(tmux.run('capture-pane', '-p', '-e', '-t', lead.id)).toMatch(/\x1b\[[\d;]+m[❯›] ?(\x1b\S+ ?)*1\./);
    await press('Y', /touch allowed[^]*allow once/);
    await press('y', 'Allowed once');
    await lead.shows(/-m denied[^]*1\. Yes/);
    await press('Escape', /waiting for you[^]*help/);
    await press('!', /-m denied[^]*allow once/);
    await press('n', 'Denied. ada waits');
    expect(project.git('log', '--format=%s')).toBe('allowed\nStart');

    steps.push({ fail: 429 }, { say: 'The limit has passed.' });
    await press('n', 'Enter sends');
    lead.press('Enter');
    await lead.shows("ada's turn failed");
    await press('!', 'ended on an error');
    lead.press('Enter');
    await rests('The limit has passed.');

    const { sessionId, process: before } = readClientSession({ root: project.root, team: null }, 'ada');
    steps.push({ say: 'I am back.' });
    process.kill(localPid(before), 'SIGKILL');
    await lead.shows('ada has exited');
    await press('!', 'resume its conversation');
    lead.press('Enter');
    await rests('I am back.');
    expect(model.log.at(-1).session).toBe(sessionId);

    const usage = { input: FULL_CONTEXT[client.name], output: 10 };
    const meanwhile = () => project.write(`${TEAM}/handoff-ada.md`, HANDOFF);
    steps.push(
      { run: 'ls', usage },
      { run: 'ls src', usage },
      { say: 'My handoff is in.', usage, meanwhile },
    );
    project.ok('nudge', 'ada', 'Read it all');
    await rests('My handoff is in.');
    expect(model.log.at(-1).text.match(/Your context is running low/g)).toHaveLength(1);
    await press('i', /ada .*%\s+running low/);
    await press('Escape', 'help');
    steps.push({ say: 'A fresh start.' });
    await press('!', 'start afresh');
    lead.press('Enter');
    await rests('A fresh start.');
    expect(model.log.at(-1).text).toContain('The word is quince');
    expect(model.log.at(-1).session).not.toBe(sessionId);
    expect(ada().contextPercent).toBeLessThan(5);

    await paneOf(project, 'ada').send('/exit');
    await lead.shows('ada has exited');
    await press('B', /ada exited: it quit/);
    await press('b', /ada waited \S+ for you: touch allowed/);
    await press('Escape', 'help');
    await press('H', 'Hand over');
    await press('Enter', /^ T1 Price a trip: driver bo/m);
    expect(project.status().attention.filter(({ subject }) => subject === 'ada')).toEqual([]);

    // Two consoles have been watching: this one, and the one that `up` started.
    const told = project.read('../home/told').trim().split('\n');
    expect(told.filter((line) => line.includes('running out of context'))).toHaveLength(1);
  },
);
