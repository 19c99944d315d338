import { describe, expect, test } from 'vitest';
import { pairProject } from '../support/project.ts';
import { tmuxOf } from '../support/tmux.ts';
import { copilot } from './copilot.ts';
import { gemini } from './gemini.ts';
import { opencode } from './opencode.ts';
import { DialogAnswerer, paneOf } from './support-lead.ts';
import { connect } from './support.ts';
import { eventually } from './teammates.ts';

// What these clients do by themselves, or by the user's settings.

const agentIn = (project, name) => project.status().agents.find((agent) => agent.name === name);

/** How a user of each forbids `pair say`. Gives the flags that it takes. */
const DENIALS = {
  opencode(project) {
    const path = '../home/.config/opencode/opencode.json';
    project.write(path, {
      ...project.json(path),
      permission: { bash: { '*': 'ask', 'pair say *': 'deny' } },
    });
    return '';
  },
  copilot: () => "'--deny-tool=shell(pair)'",
  gemini(project) {
    const rule =
      'toolName = "run_shell_command"\ncommandPrefix = "pair say"\ndecision = "deny"\npriority = 0';
    project.write('../home/.gemini/policies/mine.toml', `[[rule]]\n${rule}\n`);
    return '';
  },
};

describe.for([opencode, copilot, gemini])('$name', (client) => {
  /** bo navigates and has nothing due. It takes `steps`, and then says that it is done. */
  async function navigatorTakes(steps, prepare = () => '') {
    const project = pairProject().initGit();
    project.session('ready', 'bo', 'T1', 'risk_check', 'Zone 0 is falsy');
    const model = await connect(project, client);
    model.script([...steps(project), { say: 'All done.' }]);
    tmuxOf(project);
    project.ok('up', '--agent', `bo=${client.name}`, '--args', `bo=${prepare(project)}`, '--detach');
    const human = new DialogAnswerer([paneOf(project, 'bo')]);
    await human.until(() => agentIn(project, 'bo').lastWords === 'All done.', 90_000);
    return { project, model, human, told: model.log.map(({ news }) => news).join('\n') };
  }

  test("keeps the user's denial of a command that popcorn allows", async () => {
    const steps = () => [{ run: 'pair say "Quince for $5"' }];
    const { project, human, told } = await navigatorTakes(steps, DENIALS[client.name]);
    expect(told).toMatch(/denied|rule which prevents/);
    expect(human.answered).toEqual([]);
    expect(project.ok('feed', '--once')).not.toContain('Quince');
  });

  test("holds a navigator's subagent to the navigator's rules, and counts it", async () => {
    const { project, model, told } = await navigatorTakes((project) => [
      client.helperStep,
      { write: project.path('fare.ts'), text: 'mine\n' },
      client.helpersLastStep ?? { say: 'Helper done.' },
    ]);
    expect(told).toContain('only the driver edits');
    expect(project.has('fare.ts')).toBe(false);
    await eventually(() => agentIn(project, 'bo')).toMatchObject({ state: 'resting', tokens: 4 * 1100 });
    expect(model.log).toHaveLength(4);
  });
});

test('Gemini does no work while it asks for trust, and then hears what happened meanwhile', async () => {
  const project = pairProject().initGit();
  const model = await connect(project, gemini, { isTrusted: false });
  tmuxOf(project);
  project.ok('up', '--agent', 'ada=gemini', '--detach');
  const pane = paneOf(project, 'ada');
  await pane.shows('popcorn waits until you trust');
  await eventually(() => agentIn(project, 'ada').state).toBe('asking');
  project.session('ready', 'bo', 'T1', 'risk_check', 'Zone 0 is falsy');
  expect(model.log).toEqual([]);
  await new DialogAnswerer([pane]).until(() => model.log.length > 0, 90_000);
  expect(model.log[0].text).toMatch(/# You are ada[^]*Zone 0 is falsy/);
});
