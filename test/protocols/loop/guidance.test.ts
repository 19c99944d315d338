import fs from 'node:fs';
import { expect, test } from 'vitest';
import { codes, LoopProject } from './support.ts';

test('what changed since the last rejection is shown, at that gate only', () => {
  const project = new LoopProject().reach('spec');
  project.script({ spec: 'echo "In English." >> "$POPCORN_OUTPUT"' });
  project.ok('loop', 'reject', 'greet', '--feedback', 'Which language?');
  expect(project.ok('loop', 'show', 'greet', 'changes')).toMatch(/^--- a\/docs[^]*\n\+In English.\n$/);
  project.ok('loop', 'approve', 'greet');
  expect(project.loop().texts.changes).toBeNull();

  project.ok('loop', 'approve', 'greet');
  project.script({ build: 'echo bye > farewell.txt' });
  project.ok('loop', 'reject', 'greet', '--feedback', 'Say goodbye too');
  const { changes } = project.loop().texts;
  expect(changes).toContain('+bye');
  expect(changes).not.toContain('+hello');
});

test('a MINOR that was not fixed stays in view to the end', () => {
  const project = new LoopProject().reach('qa');
  for (const text of ['greeting.txt needs a full stop', 'README.md should mention it']) {
    project.ok('loop', 'finding', 'greet', '--severity', 'minor', '--text', text);
  }
  fs.writeFileSync(project.inWorktree('greeting.txt'), 'hello.\n');
  expect(project.ok('loop', 'approve', 'greet')).toContain('ready to merge, with 1 MINOR finding unfixed');
  project.ok('loop', 'merge', 'greet');
  const loop = project.loop();
  expect(codes(loop)).toEqual(['MINOR supervisor']);
  expect(loop.texts.retro).toMatch(/Left Unfixed\n\n- MINOR 2: README.md/);
});

test("a persona and earlier retros' constraints reach the packet", () => {
  const project = new LoopProject().reach('spec');
  project.script({ spec: 'echo "Short." >> "$POPCORN_OUTPUT"' });
  project.ok('loop', 'reject', 'greet', '--feedback', 'Note: keep it short');
  project.ok('loop', 'abort', 'greet');

  expect(project.refused(...project.startArgs('b', '--persona', 'nobody.md'))).toContain(
    'Cannot read the persona',
  );
  project.write('../poet.md', '---\r\nname: poet\r\n---\r\nYou are a poet.\r\n');
  const { stderr } = project.run(...project.startArgs('b', '--persona', '../poet.md'));
  expect(stderr).toContain('suggest these constraints:\n  - Note: keep it short');
  expect(project.lastPacket()).toContain('## Persona\n\n> You are a poet.\n');
  expect(project.lastPacket()).not.toContain('keep it short');
  project.ok('loop', 'resume', 'b', '--from-retros');
  project.ok('loop', 'approve', 'b');
  expect(project.lastPacket()).toContain('- Note: keep it short');
});
