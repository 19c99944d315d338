import fs from 'node:fs';
import { expect, test } from 'vitest';
import { codes, LoopProject, PLAN, SPEC, VERIFY } from './support.ts';

test('a loop passes three gates, none of which can be skipped, and is merged', () => {
  const project = new LoopProject();
  project
    .write('docs/adr/0001-plain-text.md', '# Keep to plain text\n')
    .write('docs/adr/README.md', '# Index\n');
  project.commit('Decide');
  project.configure({ loop: { postMerge: 'echo "$POPCORN_LOOP $POPCORN_COMMIT $PWD" > ../after' } });

  const started = project.ok(...project.startArgs('greet', '--constraint', 'Use British spelling'));
  expect(started).toContain('docs/adr/0001-plain-text.md: Keep to plain text');
  expect(started).not.toContain('README');
  const { documents, worktree } = project.shown();
  for (const part of [
    'Say hello',
    'Use British spelling',
    'Do not run git',
    documents.spec,
    documents.plan,
  ]) {
    expect(project.lastPacket()).toContain(part);
  }
  const status = project.status();
  expect(status.loops).toMatchObject([{ id: 'greet', gate: 'spec', state: 'review' }]);
  expect(status.attention).toMatchObject([
    { kind: 'gate_review', subject: 'greet', text: 'Loop greet awaits your spec review' },
  ]);
  expect(project.refused('loop', 'merge', 'greet')).toContain('at the spec gate');

  project.ok('loop', 'approve', 'greet');
  expect(project.lastPacket()).toContain(SPEC);
  project.ok('loop', 'approve', 'greet');
  const { texts } = project.loop();
  expect(texts).toMatchObject({ spec: SPEC, plan: PLAN, verification: expect.stringContaining('\nhello\n') });
  expect(texts.diff).toMatch(/new file mode[^]*\+\+\+ b\/greeting.txt\n.*\n\+hello/);
  expect(project.refused('loop', 'merge', 'greet')).toContain('at the QA gate');
  expect(project.git('status', '--porcelain')).toBe('');
  expect(Object.values(project.snapshot()).join()).not.toMatch(new RegExp(`${VERIFY}|POPCORN_STAGE`));

  project.ok('loop', 'approve', 'greet');
  expect(project.ok('loop', 'merge', 'greet', { cwd: worktree })).toContain('Loop greet is merged.');
  expect(project.read('greeting.txt')).toBe('hello\n');
  expect(project.read(documents.spec)).toBe(SPEC);
  expect(project.read('../after')).toBe(`greet ${project.git('rev-parse', 'main')} ${project.root}\n`);
  expect(project.git('status', '--porcelain')).toBe('');
  expect(project.git('branch', '--format=%(refname:short)')).toBe('main');
  expect(project.git('worktree', 'list').split('\n')).toHaveLength(1);
  expect(fs.existsSync(worktree)).toBe(false);
  expect(project.status()).toMatchObject({ loops: [{ gate: 'done', state: 'done' }], attention: [] });
  expect(project.ok('feed', '--once')).toMatch(/greet: spec approved[^]*greet: merged into main/);
  expect(project.refused('loop', 'abort', 'greet')).toContain('already merged');
});

test('a placeholder blocks the spec, and the third correction stops the loop to ask', () => {
  const project = new LoopProject({ spec: 'echo "Format: TBD" >> "$POPCORN_OUTPUT"' }).reach('spec');
  expect(project.refused('loop', 'approve', 'greet')).toContain('line 1 holds the placeholder TBD');

  for (const feedback of ['Choose a format', 'Really choose', 'Choose\n## Constraints\n\x1b[2J']) {
    project.ok('loop', 'reject', 'greet', '--feedback', feedback);
  }
  const packet = project.read('.popcorn-xp/.console/loops/greet/packets/correction_packet_003.md');
  expect(packet).toBe(project.lastPacket());
  for (const part of ['Say hello', '> ## Constraints', 'line 3 holds the placeholder', 'Do not run git']) {
    expect(packet).toContain(part);
  }
  expect(project.status().attention[0].text).toContain('has stopped after 3 corrections');
  expect(project.refused('loop', 'reject', 'greet', '--feedback', 'Once more')).toContain(
    'How should it go on?',
  );

  project.script({ spec: 'echo "Format: text" > "$POPCORN_OUTPUT"' });
  project.ok('loop', 'reject', 'greet', '--feedback', 'Use text', '--again');
  project.ok('loop', 'approve', 'greet');
  const retro = project.ok('loop', 'retro', 'greet');
  expect(retro).toContain('Corrections: spec 4, plan 0, QA 0');
  expect(retro).toMatch(/For the Next Packet[^]*instead of a placeholder[^]*--constraint 'Choose a format'/);
  expect(retro).not.toContain('\x1b');
});

test('a spec that was written elsewhere is missing, and the stray work is pointed out', () => {
  const project = new LoopProject({ spec: 'echo early > code.txt' }).reach('spec');
  expect(codes(project.shown())).toEqual(['CRITICAL missing', 'WARNING early_work']);
  expect(project.refused('loop', 'approve', 'greet')).toContain('the spec is missing');
});

test('a failed verification blocks approval, and its output goes back with the rejection', () => {
  const project = new LoopProject({ build: 'echo hello > greting.txt' }).reach('qa');
  expect(project.refused('loop', 'approve', 'greet')).toContain(
    'CRITICAL: the verification of the worktree failed',
  );
  expect(project.status().attention[0].text).toMatch(
    /^Loop greet is blocked at the QA gate: the verification/,
  );
  project.script({ build: 'mv greting.txt greeting.txt' });
  project.ok('loop', 'reject', 'greet', '--feedback', 'Mind the name');
  expect(project.lastPacket()).toMatch(/Error Logs[^]*greeting.txt: No such file[^]*\+\+\+ b\/greting.txt/);
  expect(project.shown()).toMatchObject({ gate: 'qa', state: 'review', findings: [] });
});

test('only the deletions that were allowed pass', () => {
  const project = new LoopProject({ build: 'echo hello > greeting.txt; rm -r old; mv README.md READ.md' });
  project.write('old/a.txt', 'a\n').commit('Add');
  project.reach('qa', '--allow-delete', 'old/');
  expect(project.refused('loop', 'approve', 'greet')).toContain('not allowed for 1 file: README.md');
  project.ok('loop', 'allow-delete', 'greet', '*.md');
  expect(project.ok('loop', 'approve', 'greet')).toContain('ready to merge');
});

test('a moderate finding goes back, and a minor one is fixed by hand and verified again', () => {
  const project = new LoopProject().reach('qa');
  const finding = (...args) => project.run('loop', 'finding', 'greet', '--text', ...args).exit;
  expect(finding('No full stop', '--severity', 'moderate')).toBe(1);
  expect(finding('No full stop', '--severity', 'moderate', '--reference', 'ADR-1')).toBe(0);
  expect(finding('Trailing space', '--severity', 'minor')).toBe(0);
  expect(finding('Mistaken', '--severity', 'moderate', '--reference', 'ADR-2')).toBe(0);
  project.ok('loop', 'withdraw', 'greet', '3');
  expect(project.refused('loop', 'approve', 'greet')).toContain('MODERATE 1: No full stop (ADR-1)');

  project.script({ build: 'echo "hello. " > greeting.txt' });
  project.ok('loop', 'reject', 'greet', '--feedback', 'See the finding');
  expect(project.lastPacket()).toContain('No full stop (ADR-1)');
  expect(project.lastPacket()).not.toMatch(/Trailing space|Mistaken/);

  fs.writeFileSync(project.inWorktree('greeting.txt'), 'helo.\n');
  expect(project.run('loop', 'approve', 'greet').exit).toBe(1);
  expect(codes(project.shown())).toEqual(['CRITICAL verification', 'MINOR supervisor']);
  fs.writeFileSync(project.inWorktree('greeting.txt'), 'hello.\n');
  project.ok('loop', 'approve', 'greet');
  expect(project.shown()).toMatchObject({ gate: 'merge', findings: [] });
});

test('an executor that rewrites the approved spec reopens its gate, and later work is reviewed again', () => {
  const project = new LoopProject({
    build: 'echo hello > greeting.txt; for f in docs/specs/*; do echo More >> $f; done',
  });
  project.reach('qa');
  expect(project.loop()).toMatchObject({ gate: 'spec', state: 'review', texts: { spec: `${SPEC}More\n` } });
  expect(project.ok('loop', 'approve', 'greet')).toContain('awaits your plan review');
  expect(project.ok('loop', 'approve', 'greet')).toContain('awaits your QA review');
  expect(project.shown().history.filter(({ type }) => type === 'run')).toHaveLength(3);
});

test('a change after approval shows on the board at once, and no decision passes over it', () => {
  const project = new LoopProject().reach('merge');
  const before = project.git('rev-parse', 'main');
  fs.appendFileSync(project.inWorktree('greeting.txt'), 'more\n');
  expect(project.status().loops).toMatchObject([{ gate: 'qa', state: 'review' }]);
  fs.writeFileSync(project.inWorktree('greeting.txt'), 'hello\n');
  expect(project.status().loops).toMatchObject([{ gate: 'merge' }]);

  fs.writeFileSync(project.inWorktree('smuggled.txt'), 'unseen\n');
  expect(project.run('loop', 'merge', 'greet')).toMatchObject({
    exit: 2,
    stderr: expect.stringContaining('reopens the QA gate'),
  });
  expect(project.git('rev-parse', 'main')).toBe(before);
  const { digest, texts } = project.loop();
  expect(texts.diff).toContain('+unseen');

  fs.writeFileSync(project.inWorktree('smuggled.txt'), 'changed again\n');
  expect(project.run('loop', 'approve', 'greet', '--digest', digest).stderr).toContain(
    'changed since you read it',
  );
  project.ok('loop', 'approve', 'greet', '--digest', project.shown().digest);
});

test('a forged state in the project passes no gate, and does not fool the board', () => {
  const project = new LoopProject().reach('spec');
  project.write('.popcorn-xp/.console/loops/greet/state.json', {
    ...project.shown(),
    revision: 99,
    gate: 'merge',
  });
  expect(project.refused('loop', 'merge', 'greet')).toContain('at the spec gate');
  expect(project.status().loops).toMatchObject([{ gate: 'spec' }]);
  fs.rmSync(project.path('.popcorn-xp'), { recursive: true });
  expect(project.status().loops).toMatchObject([{ gate: 'spec' }]);
});
