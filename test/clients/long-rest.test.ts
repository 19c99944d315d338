import { setTimeout as delay } from 'node:timers/promises';
import { expect, test } from 'vitest';
import { claude } from './claude.ts';
import { codex } from './codex.ts';
import { codexOnDaemon, hookedTeam, Teammate } from './teammates.ts';

const MINUTE = 60_000;

test.runIf(process.env.POPCORN_SLOW_TESTS)(
  'a team that rests for 16 minutes makes no request, and can still be woken',
  { timeout: 25 * MINUTE },
  async ({ annotate }) => {
    const { project, models } = await hookedTeam(claude, codex);
    const agents = {
      'Claude Code': await Teammate.start(project, models.claude, claude, 'ada'),
      'Codex on its daemon': await Teammate.start(project, models.codex, codexOnDaemon, 'bo'),
      'Codex with no daemon': await Teammate.start(project, models.codex, codex, 'cy', ['--no-daemon']),
    };
    expect(agents['Codex on its daemon'].session.isProcessShared).toBe(true);
    const requests = () => models.claude.log.length + models.codex.log.length;
    const before = requests();
    await delay(16 * MINUTE);
    expect(requests()).toBe(before);

    for (const [client, agent] of Object.entries(agents)) {
      const { news, seconds } = await agent.wokenBy(() => project.ok('nudge', agent.name, 'Good morning'));
      expect(news).toContain('> Good morning');
      await annotate(`${client} woke after ${seconds.toFixed(1)} s`);
    }
  },
);
