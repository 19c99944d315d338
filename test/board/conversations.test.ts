import { expect, test } from 'vitest';
import { loadBoard } from '../../src/board/board.ts';
import { conversationsOf } from '../../src/board/conversations.ts';
import { consoleOnProject } from '../console/support.tsx';
import { pair, plannedPair } from '../support/pairing.ts';
import { clientOf, command, feedOf } from './support.ts';

const talk = (project) =>
  conversationsOf(loadBoard({ root: project.root, team: project.status().team })).map(({ state, lines }) => [
    state,
    ...lines.map(({ from, text }) => `${from}: ${text}`),
  ]);

test('a question, the nudges and the words that end the turn stay together', async () => {
  const project = plannedPair();
  const ada = clientOf(project, 'ada');
  ada.send('UserPromptSubmit', { prompt: 'go' });
  ada.stop({ last_assistant_message: 'I have read it.\nCents or floats?' });
  project.ok('nudge', 'ada', 'Cents');
  project.ok('nudge', 'ada', 'Why do you ask?');
  expect(ada.send('UserPromptSubmit', { prompt: 'go' }).context).toContain('the words that end this turn');
  ada.stop({ last_assistant_message: 'Floats drift.' });
  ada.send('UserPromptSubmit', { prompt: 'go' });
  ada.stop({ last_assistant_message: 'Waiting for READY.' });

  expect(talk(project)).toEqual([
    ['answered', 'ada: Cents or floats?', 'lead: Cents', 'lead: Why do you ask?', 'ada: Floats drift.'],
  ]);
  expect(feedOf(project, ['answer'])).toMatchObject([{ agent: 'ada', text: 'Floats drift.' }]);
  const ui = await consoleOnProject(project).shows(/reply +Floats drift/);
  await ui.type('4').shows('→ ada: Floats drift.');
});

test('words for a partner, and those from before the nudge was read, answer nothing', () => {
  const project = plannedPair();
  const bo = clientOf(project, 'bo');
  bo.send('UserPromptSubmit', { prompt: 'go' });
  project.ok('nudge', 'bo', 'Is zone 0 free?');
  expect(bo.send('Stop', { last_assistant_message: 'Nothing to do.' }).output.reason).toContain('zone 0');
  pair(project, 'bo', 'say', 'Line 3 looks right');
  project.session('chat', '1', 'bo', 'answer', '@ada yes, commit it');
  expect(talk(project)).toEqual([['delivered', 'lead: Is zone 0 free?']]);
  pair(project, 'bo', 'say', '@lead It is not');
  expect(talk(project)).toEqual([['answered', 'lead: Is zone 0 free?', 'bo: @lead It is not']]);
});

test("a client's plan, its question and an unknown tool's input are shown as text", async () => {
  const project = plannedPair();
  const asks = (agent, event, name, input, client) =>
    clientOf(project, agent, client).send(event, { ...command(''), tool_name: name, tool_input: input });
  const questions = [{ question: 'Which way?', options: [{ label: 'Up', description: 'Costs more' }] }];
  asks('ada', 'PermissionRequest', 'ExitPlanMode', { plan: '# Fares\n1. Add sum.ts\n2. Drop the ledger\n' });
  asks('bo', 'PreToolUse', 'request_user_input', { questions }, 'codex');
  expect(project.status().attention.map(({ text }) => text)).toEqual([
    'ada is waiting for you to approve its plan: Fares',
    'bo is waiting for you with a question: Which way?',
  ]);
  await consoleOnProject(project)
    .type('Y')
    .shows(/1\. Add sum\.ts.*\n.*2\. Drop the ledger/, 'go to pane');

  asks('lead', 'PermissionRequest', 'mcp__mail__send', { to: 'cy', body: 'One\nto: eve' });
  const { presences } = loadBoard({ root: project.root, team: project.status().team });
  expect(presences.flatMap(({ turn }) => turn?.prompts ?? []).map(({ whole }) => whole)).toEqual(
    expect.arrayContaining(['Which way?\n- Up: Costs more', 'to: cy\nbody: One\n  to: eve']),
  );
});
