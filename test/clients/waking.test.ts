import { setTimeout as delay } from 'node:timers/promises';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { ADAPTERS } from '../../src/clients/adapters.ts';
import { isDead, localPid } from '../../src/platform/processes.ts';
import { WAKE_LINE } from '../../src/protocols/messages/waking.ts';
import { claude } from './claude.ts';
import { codex } from './codex.ts';
import { eventually, hookedTeam, Teammate } from './teammates.ts';

const ASKS = /Do you want to|Would you like to/;
const AS_BO = { env: { POPCORN_AGENT: 'bo' } };

describe.for([
  { who: 'claude', client: claude, args: [] },
  { who: 'codex', client: codex, args: ['--no-daemon'] },
])('$who at its prompt', { timeout: 600_000 }, ({ client, args }) => {
  async function restingDriver() {
    const { project, models } = await hookedTeam(client);
    const model = models[client.name];
    project.write('.claude/settings.json', {});
    return { project, model, ada: await Teammate.start(project, model, client, 'ada', args) };
  }

  test('is woken for advice and not for an FYI, and after three idle wakes only by the lead', async ({
    annotate,
  }) => {
    const { project, ada } = await restingDriver();
    // While bo is at work, what it says in passing is not the last word.
    project.session('state', 'bo', 'navigator', 'navigating', 'T1', AS_BO);
    const chat = (text) => () => project.session('chat', 'T1', 'bo', 'note', text, AS_BO);
    await ada.notWokenBy(() => {
      project.session('advice', 'FYI', 'FYI-1-01', 'bo', 'The zones are in a table', AS_BO);
      chat('Thanks, got it')();
    });

    await ada.pane.type('half a thought');
    const woken = await ada.wokenBy(() =>
      project.session('advice', 'SMELL', 'SML-1-01', 'bo', 'A long function', AS_BO),
    );
    expect(woken.news).toContain(WAKE_LINE);
    expect(woken.news).toMatch(/FYI FYI-1-01 from bo:\n> The zones are in a table/);
    expect(woken.news).toMatch(/SMELL SML-1-01 from bo.*:\n> A long function/);
    expect(ada.pane.screen()).toContain('half a thought');
    expect(ada.pane.screen()).not.toMatch(/[❯›] .*A long function/);

    const times = [woken.seconds];
    for (const text of ['Which zone is first?', 'And which is last?']) {
      const { news, seconds } = await ada.wokenBy(chat(text));
      expect(news).toContain(`> ${text}`);
      expect(news).not.toContain('A long function');
      times.push(seconds);
    }
    await ada.notWokenBy(chat('Are you there?'));
    expect(project.status().attention).toContainEqual(
      expect.objectContaining({
        kind: 'unwakeable',
        subject: 'ada',
        text: expect.stringContaining('3 times'),
      }),
    );

    const nudged = await ada.wokenBy(() => project.ok('nudge', 'ada', 'Answer bo'));
    expect(nudged.news).toMatch(/> Answer bo[^]*> Are you there\?/);
    expect(project.status().messages.at(-1)).toMatchObject({ state: 'answered', route: 'hook' });
    await annotate(`woke after ${[...times, nudged.seconds].map((time) => time.toFixed(1)).join(', ')} s`);
  });

  test("is left alone after the human's Esc, and its waiter ends with it", async () => {
    const { project, model, ada } = await restingDriver();
    let letAnswer;
    const answer = new Promise((resolve) => (letAnswer = resolve));
    model.script([{ say: 'Too late.', meanwhile: () => answer }]);
    await ada.pane.send('Think it over');
    await eventually(() => model.requests.main).toHaveLength(1);
    await ada.pane.shows(/esc to interrupt/i);
    ada.pane.press('Escape');
    await eventually(() => project.status().agents[0].state).toBe('resting');
    letAnswer();
    project.ok('bind', 'ada', ada.pane.id);
    await ada.notWokenBy(() => {
      project.session('advice', 'STEER', 'STR-1-01', 'bo', 'Use the table', AS_BO);
      project.ok('nudge', 'ada', 'Go on', AS_BO);
    });

    ada.pane.press('C-u');
    await ada.pane.send('Carry on');
    await eventually(() => ada.requests.at(-1).news).toMatch(/> Go on[^]*> Use the table/);
    await ada.rests();
    const { waiter } = ada;
    process.kill(localPid(ada.session.process), 'SIGKILL');
    await eventually(() => isDead(waiter)).toBe(true);
  });

  test('is woken in the conversation on show after /clear, and loses nothing to a call that is refused', async () => {
    const { project, model, ada } = await restingDriver();
    project.ok('bind', 'ada', ada.pane.id);
    const cleared = ada.session.sessionId;
    await ada.pane.send('/clear');
    await eventually(() => ada.pane.screen()).not.toContain('The script has ended');
    await ada.pane.shows(client.prompt);
    const isFresh = () =>
      ada.session.sessionId !== cleared ||
      ADAPTERS[client.name].wake.mayBeCleared?.(project.root, ada.session);
    vi.stubEnv('CODEX_HOME', project.env.CODEX_HOME);
    onTestFinished(() => vi.unstubAllEnvs());
    await eventually(isFresh).toBe(true);
    model.script([
      { run: 'node -e 0', escalate: true, meanwhile: () => project.ok('nudge', 'ada', 'Zones first') },
    ]);
    const before = model.log.length;
    project.session('advice', 'STEER', 'STR-1-01', 'bo', 'Use the table', AS_BO);
    await ada.pane.shows(ASKS);
    expect(model.log[before].session).not.toBe(cleared);
    expect(model.log[before].text).toContain('> Use the table');

    // A client drops keys that come just as a dialog opens.
    await delay(1500);
    ada.pane.press('Escape');
    await eventually(() => ada.pane.screen()).not.toMatch(ASKS);
    await ada.does();
    expect(model.log.at(-1).text.split('> Zones first')).toHaveLength(2);
  });
});
