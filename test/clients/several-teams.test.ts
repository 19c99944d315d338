import fs from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { Project } from '../support/project.ts';
import { Pane, tmuxOf } from '../support/tmux.ts';
import { claude } from './claude.ts';
import { codex } from './codex.ts';
import { DialogAnswerer } from './support-lead.ts';
import { connect } from './support.ts';

const teamOf = ({ text }) => /popcorn-brief \{"team":"(\w+)"/.exec(text)[1];

describe.for([claude, codex])('$name', (client) => {
  test('is trusted once for two teams on branches, whose agents of one name are briefed, heard and woken apart', async () => {
    const project = new Project().initGit();
    const model = await connect(project, client, { isTrusted: false });
    model.follow(({ news, text }) => {
      if (news.includes('Say your word')) return { run: `pair log "from ${teamOf({ text })}"` };
      return { say: 'Resting.' };
    });
    const tmux = tmuxOf(project);
    const ada = (team) => JSON.parse(project.ok('status', '--json', '--team', team)).agents[0];
    const dialogs = {};
    for (const team of ['ferry', 'tram']) {
      project.write('../plan.md', `# Price trips\n\nThe password is ${team}-secret.\n\n- Halve the fare\n`);
      const agents = ['--agent', `ada=${client.name}`];
      project.ok('up', '--branch', team, ...agents, '--plan', '../plan.md', '--detach');
      const human = new DialogAnswerer([new Pane(tmux, ada(team).pane)]);
      const isBriefed = () => model.log.some((request) => teamOf(request) === team);
      await human.until(() => isBriefed() && ada(team).state === 'resting', 120_000);
      dialogs[team] = human.answered.length;
      expect(model.log.find((request) => teamOf(request) === team).text).toContain(`${team}-secret`);
    }
    expect(dialogs.tram).toBe(0);
    const commandLines = fs
      .readdirSync('/proc')
      .filter(Number)
      .map((pid) => {
        return fs.existsSync(`/proc/${pid}`) ? fs.readFileSync(join('/proc', pid, 'cmdline'), 'utf8') : '';
      });
    expect(commandLines.filter((line) => line.includes('-secret'))).toEqual([]);

    const before = model.log.length;
    project.ok('nudge', 'ada', 'Say your word', '--team', 'tram');
    const ran = () => model.log.findIndex(({ step }) => step?.run);
    await expect.poll(() => ran() >= 0 && model.log.length > ran() + 1, { timeout: 60_000 }).toBe(true);
    expect(project.read('.popcorn-xp/tram/LOG.md'), model.log[ran() + 1].news).toContain('from tram');
    expect(model.log.slice(before).map(teamOf)).not.toContain('ferry');
    expect(project.read('.popcorn-xp/ferry/LOG.md')).not.toContain('from');
    expect(project.git('status', '--porcelain')).toBe('');
  });
});
