import fs from 'node:fs';
import { expect, test } from 'vitest';
import { runnerOf } from '../../../src/protocols/loop/claim.ts';
import { recordFolder } from '../../../src/protocols/loop/record.ts';
import { codes, LoopProject, VERIFY } from '../../protocols/loop/support.ts';
import { consoleOnProject } from '../support.tsx';

const CLEAR_LINE = '\x15';

function loopsView(project, options) {
  return consoleOnProject(project, options).type('v');
}

/** Waits until the step that a key has started in another process is over. */
async function settled(project, wanted, id = 'greet') {
  await expect.poll(() => project.shown(id)).toMatchObject(wanted);
  await expect.poll(() => runnerOf(recordFolder(project.root, id))).toBeNull();
}

test('a loop is started from a form, which names it after its objective', async () => {
  const project = new LoopProject();
  project.write('persona.md', 'You write short sentences.\n').commit('Persona');
  const ui = consoleOnProject(project).type('L');
  await ui.shows('Start a loop', 'merges into main');
  await ui.type('Greet the café', 'enter').shows('Give a command that verifies');
  await ui.type('tab', VERIFY, 'tab', 'tab', 'tab', project.executor).shows('popcorn/greet-cafe');
  ui.type('tab', '--no options', 'alt+enter', 'Use tabs', 'tab', 'persona.md', 'tab', 'old', 'enter');
  await ui.shows('Started greet-cafe.');
  await settled(project, { gate: 'spec', state: 'review', objective: 'Greet the café' }, 'greet-cafe');
  expect(project.lastPacket()).toMatch(/short sentences[^]*except `old`[^]*- --no options\n- Use tabs/);
});

test("the next loop is offered the last one's commands, and what its retro suggests", async () => {
  const project = new LoopProject().reach('spec');
  project.script({ spec: 'echo "Hello, politely." > "$POPCORN_OUTPUT"' });
  project.ok('loop', 'reject', 'greet', '--feedback', 'Be polite');
  project.ok('loop', 'abort', 'greet');
  const ui = consoleOnProject(project).type('L');
  await ui.shows(VERIFY, /Earlier retros suggest.*\n.*Be polite/);
  await ui.type('Greet', 'up', 'up', 'up', 'right', 'enter').shows('Started greet-2.');
  await settled(project, { state: 'review' }, 'greet-2');
  expect(project.lastPacket()).toContain('- Be polite');
});

test('where no loop could start, the form does not open', async () => {
  const project = new LoopProject();
  project.git('checkout', '-q', '--detach');
  await consoleOnProject(project).type('L').shows('HEAD is detached');
});

test('a spec is read beside an ADR, and sent back', async () => {
  const project = new LoopProject();
  project.write('docs/adr/0001-tabs.md', '# Use tabs\n\nThey are wide.\n');
  project.write('docs/adr/0002-plain.md', '# Plain text\n\nNo *markup* in greetings.\n').commit('Decide');
  const ui = loopsView(project.reach('spec'));
  await ui.type('i').shows('Decision records');
  await ui.type('plain', 'enter').shows('No markup in greetings.');

  project.script({ spec: 'echo "It is plain text." >> "$POPCORN_OUTPUT"' });
  await ui.type('escape', 'escape', 'x', '--say so', 'enter').shows('Sent greet back.');
  await settled(project, { state: 'review' });
  expect(project.lastPacket()).toContain('> --say so');
  await loopsView(project)
    .type('S')
    .shows('changes since it was sent back', /\+ ?It is plain text/);
});

test('a finding blocks the gate until it is withdrawn', async () => {
  const project = new LoopProject().reach('spec');
  const ui = loopsView(project);
  await ui.type('w').shows('no finding of yours');
  await ui.type('escape', 'o', 'Too loud', 'enter').shows('needs --reference');
  await ui.type('tab', 'ADR-2', 'enter').shows('Added the finding.', 'MODERATE 1: Too loud (ADR-2)');
  await ui.type('a').shows('cannot be approved');
  await ui.type('escape', 'w', 'enter').shows('Withdrew finding 1.');
  expect(project.shown().findings).toEqual([]);
});

test('a deletion is allowed, and the loop approved and merged', async () => {
  const project = new LoopProject({ build: 'echo hello > greeting.txt; rm ./-old.txt' });
  project.write('-old.txt', 'old\n').commit('Old');
  const ui = loopsView(project.reach('qa'), { size: [80, 24] });
  await ui.shows('allow deletion', /- ?old/);
  await ui.type('X').shows(/paths +-old.txt/);
  await ui.type('enter').shows('Allowed the deletion.');
  expect(codes(project.shown())).toEqual([]);
  await ui.type('a', 'y').shows('Approved greet.');
  await ui.type('m', 'y').shows('Merging greet.');
  await settled(project, { state: 'done' });
  expect([project.read('greeting.txt'), project.has('-old.txt')]).toEqual(['hello\n', false]);
});

test('a failed QA opens on the failure, and is resumed with another verification', async () => {
  const project = new LoopProject().reach('qa', '--verify', 'echo 3 greetings are wrong; false');
  const ui = loopsView(project, { size: [80, 24] });
  await ui.shows('3 greetings are wrong');
  await ui.type('U').shows('Resume greet');
  await ui.type('tab', 'tab', CLEAR_LINE, VERIFY, 'enter').shows('Resumed greet.');
  await settled(project, { state: 'review', findings: [] });
});

test('a fix by hand is made in the worktree, and checked at once', async () => {
  const project = new LoopProject({ spec: 'echo "It greets. Whom: TBD" > "$POPCORN_OUTPUT"' }).reach('spec');
  const edit = async (path) => fs.writeFileSync(path, 'It greets everybody.\n');
  const ui = loopsView(project, { host: { edit, showing() {}, invalidate() {} } });
  await ui.shows('blocked at the spec gate');
  await ui.type('e').shows('It greets everybody.', 'awaits your spec review');
});

test('an abort asks first', async () => {
  const project = new LoopProject().reach('spec');
  await loopsView(project).type('D').shows('Its work stays on popcorn/greet');
  expect(project.shown().state).toBe('review');
  await loopsView(project).type('D', 'y').shows('Aborted greet.');
  expect(project.shown().state).toBe('aborted');
});
