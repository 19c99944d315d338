import { setTimeout as delay } from 'node:timers/promises';
import { describe, expect, test } from 'vitest';
import { claude } from './claude.ts';
import { codex } from './codex.ts';
import { copilot } from './copilot.ts';
import { gemini } from './gemini.ts';
import { opencode } from './opencode.ts';
import { eventually, hookedTeam, Teammate } from './teammates.ts';

describe.for([
  { who: 'claude', client: claude, args: [] },
  { who: 'codex', client: codex, args: ['--no-daemon'] },
  { who: 'opencode', client: opencode, args: ['--auto'] },
  { who: 'copilot', client: copilot, args: ['--allow-tool=shell', '--allow-tool=write'] },
  { who: 'gemini', client: gemini, args: ['--allowed-tools=run_shell_command'] },
])('$who in a paused team', { timeout: 600_000 }, ({ client, args }) => {
  test('is held before its tool call with no request, is not woken, and hears of its changed task', async () => {
    const { project, models } = await hookedTeam(client);
    const model = models[client.name];
    const ada = await Teammate.start(project, model, client, 'ada', args);

    model.script([{ run: 'touch held.txt', meanwhile: () => project.ok('pause') }]);
    const before = model.log.length;
    await ada.pane.send('Go on');
    await eventually(() => project.has('.popcorn-xp/ferry/.paused')).toBe(true);
    // Only time can tell that: this is longer than a hook's ordinary limit.
    await delay(20_000);
    expect([model.log.length - before, project.has('held.txt')]).toEqual([1, false]);
    expect(project.status().attention).toEqual([]);
    project.ok('assign', 'T1', '--description', 'In whole cents');
    project.ok('resume');
    await eventually(() => model.log[before + 1]?.news).toContain('In whole cents');
    expect(project.has('held.txt')).toBe(true);
    await ada.rests();

    project.ok('pause');
    await ada.notWokenBy(() => project.ok('assign', 'T1', '--description', 'In euros'));
    expect((await ada.wokenBy(() => project.ok('resume'))).news).toContain('In euros');
  });
});
