import { expect, test } from 'vitest';
import { Project } from '../support/project.ts';
import { tmuxOf } from '../support/tmux.ts';
import { ALL_CLIENTS, connect } from './support.ts';

const options = ['Up', 'Down'].map((label) => ({ label, description: label }));
const questions = [{ question: 'Round which way?', header: 'Rounding', options }];
/** Codex asks only in its plan mode, and Claude Code's question is in monitor.test.ts. */
const QUESTIONS = {
  opencode: { tool: 'question', input: { questions } },
  copilot: {
    tool: 'ask_user',
    input: {
      message: 'Round which way?',
      requestedSchema: { properties: { way: { type: 'string', enum: ['Up', 'Down'] } } },
    },
  },
  gemini: { tool: 'ask_user', input: { questions: [{ ...questions[0], type: 'choice' }] } },
};

test.for(ALL_CLIENTS)(
  'the answer of $name to a nudge is kept at no request, and its question is shown',
  async (client) => {
    const project = new Project().initGit();
    const model = await connect(project, client);
    project.ok('init', 'ferry', '--agents', 'ada,bo');
    project.ok('hooks', 'install', client.name);
    const question = QUESTIONS[client.name];
    model.script([{ say: 'Here.' }, { say: 'Because floats drift.' }, question]);
    const pane = tmuxOf(project).open([client.name, ...client.interactiveArgs], {
      env: { POPCORN_AGENT: 'ada' },
    });
    project.ok('bind', 'ada', pane.id);
    await pane.shows(client.prompt);
    const status = async () => {
      const child = project.start('status', '--json');
      await child.exited;
      return JSON.parse(child.stdout);
    };
    const nudge = (text) => project.start('nudge', 'ada', text).exited;
    await pane.type('Begin');
    pane.press('Enter');
    await expect.poll(async () => (await status()).agents[0].lastWords).toBe('Here.');

    await nudge('Why cents?');
    await expect.poll(async () => (await status()).messages[0].answer).toBe('Because floats drift.');
    expect(model.requests.main).toHaveLength(2);

    if (!question) return;
    await nudge('Go on');
    await expect
      .poll(async () => (await status()).attention.map(({ text }) => text).join('\n'))
      .toContain('ada is waiting for you with a question: Round which way?');
  },
);
