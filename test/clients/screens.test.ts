import { describe, expect, test } from 'vitest';
import { readScreen } from '../../src/clients/screen.ts';
import { Project } from '../support/project.ts';
import { tmuxOf } from '../support/tmux.ts';
import { DialogAnswerer } from './support-lead.ts';
import { CLIENTS, connect } from './support.ts';

function shoot(pane) {
  const cursorRow = pane.ask('cursor_flag') === '1' ? Number(pane.ask('cursor_y')) : null;
  return { rows: pane.tmux.run('capture-pane', '-p', '-e', '-t', pane.id).split('\n'), pane: { cursorRow } };
}

describe.for(CLIENTS)('$name', (client) => {
  // The second is an agent's share of a window of 80 by 24 that holds the console and a pair.
  test.for([
    [100, 30],
    [39, 11],
  ])('has each of its screens read rightly at %i by %i', async ([columns, rows]) => {
    const project = new Project().initGit();
    const model = await connect(project, client, { isTrusted: false });
    const tmux = tmuxOf(project);
    const pane = tmux.open([client.name]);
    tmux.run('resize-window', '-t', pane.id, '-x', `${columns}`, '-y', `${rows}`);
    const reads = (state, wanted) =>
      expect.poll(() => readScreen(shoot(pane)), { message: state, interval: 200 }).toMatchObject(wanted);
    const atRest = { client: client.name, input: '', isWorking: false, dialog: null };

    await reads('the trust dialog', { input: null, dialog: 'trust' });
    await new DialogAnswerer([pane]).until(() => readScreen(shoot(pane)).input === '');
    await reads('a fresh prompt', atRest);
    pane.press('-l', 'half');
    await reads('a draft', { input: 'half' });
    pane.press('C-j');
    await reads('a draft with an empty second line', { input: 'half\n' });
    pane.press(...Array(5).fill('BSpace'), '!');
    await reads('shell mode', { input: null });
    pane.press('BSpace');

    model.script([
      { say: 'Do you want to proceed?\n\n1. Yes\n2. No' },
      { run: 'touch asked', escalate: true },
    ]);
    await pane.send('Ask');
    await pane.shows('2. No');
    await reads('an answer that asks', atRest);
    await pane.send('Run');
    await reads('a permission prompt', { input: null, dialog: 'permission' });
    pane.press('Escape');
    await reads('after a denied prompt', { ...atRest, isInterrupted: true });
    model.follow(() => new Promise(() => undefined));
    await pane.send('Think');
    await reads('thinking', { input: '', isWorking: true });
  });
});
