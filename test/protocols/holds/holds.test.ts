import { describe, expect, test } from 'vitest';
import { covers, normalScope, overlaps, sameScope } from '../../../src/protocols/holds/scope.ts';
import { bash, edit, hook } from '../../support/hook-events.ts';
import { pairProject, Project } from '../../support/project.ts';
import { Terminal } from '../../support/terminal.ts';

const holds = (project) => project.status().holds.map(({ agent, scope }) => `${agent} ${scope}`);
const kinds = (project, options) => project.status(options).attention.map(({ kind }) => kind);
const inbox = (project, as) => project.ok('agent', 'inbox', '--as', as);

describe('scopes', () => {
  test('have one spelling', () => {
    expect(['src/lib/', './src//lib', 'src/x/../lib'].map(normalScope)).toEqual([
      'src/lib',
      'src/lib',
      'src/lib',
    ]);
    expect(sameScope('src/*', 'src')).toBe(true);
  });

  test.each([
    ['src/lib', 'src/lib/a.ts', true],
    ['src/lib', 'src/library', false],
    ['src/*', 'src/lib/deep/a.ts', true],
    ['src/**/*.ts', 'src/lib/a.ts', true],
    ['src/*.ts', 'src/a.css', false],
    ['app/(shop)/[id]', 'app/(shop)/[id]/page.tsx', true],
    ['app/[id]', 'app/i/page.tsx', false],
    ['app/[...slug]/*.tsx', 'app/[...slug]/page.tsx', true],
    ['src/[ab]*.ts', 'src/area.ts', true],
    ['src/v[12].ts', 'src/v2.ts', true],
    ['.', 'anything', true],
  ])('%s covers %s: %s', (scope, path, expected) => {
    expect(covers(scope, path)).toBe(expected);
  });

  test.each([
    ['src/**/*.ts', 'src/lib', true],
    ['src/*.ts', 'src/a*', true],
    ['src/*.ts', 'src/*.css', false],
    ['src/**/*.ts', 'src/lib/a.css', false],
    ['src/**/*.ts', 'docs', false],
  ])('%s overlaps %s: %s', (a, b, expected) => {
    expect([overlaps(a, b), overlaps(b, a)]).toEqual([expected, expected]);
  });
});

describe('reservations', () => {
  test('a live hold is refused even with the flag; a silent or expired one is taken over, and its owner told', () => {
    const project = new Project().initGit();
    project.git('worktree', 'add', '-q', '../linked');
    project.ok('agent', 'reserve', 'src/lib/', '--as', 'amber', { cwd: project.path('../linked') });
    expect(project.refused('agent', 'reserve', './src//lib', '--as', 'cobalt', '--takeover-stale')).toContain(
      'amber holds src/lib and is alive',
    );
    expect(project.refused('agent', 'reserve', 'src/lib', '--as', 'cobalt', { minutesLater: 16 })).toContain(
      '--takeover-stale',
    );
    project.ok('agent', 'reserve', 'src/lib', '--as', 'cobalt', '--takeover-stale', '--ttl', '5', {
      minutesLater: 16,
    });
    expect(inbox(project, 'amber')).toContain('cobalt has taken over src/lib');
    expect(
      project.ok('agent', 'reserve', 'src/lib', '--as', 'amber', '--takeover-stale', { minutesLater: 22 }),
    ).toContain('Taken over from cobalt');
    expect(holds(project)).toEqual(['amber src/lib']);
    expect(project.git('status', '--porcelain')).toBe('');
  });

  test('an owner that is inside a long tool call keeps its hold', () => {
    const project = new Project();
    project.ok('agent', 'reserve', 'src', '--as', 'amber');
    hook(project, bash('npm test', 'PreToolUse'), { env: { POPCORN_AGENT: 'amber' } });
    const later = { minutesLater: 31 };
    expect(project.refused('agent', 'reserve', 'src', '--as', 'cobalt', '--takeover-stale', later)).toContain(
      'is alive',
    );
  });

  test('a partial overlap is granted as an incursion, both are told, and only the owner releases', () => {
    const project = new Project();
    project.ok('agent', 'reserve', 'src', '--as', 'amber');
    expect(project.run('agent', 'reserve', 'src/lib', '--as', 'cobalt')).toMatchObject({
      exit: 0,
      stderr: expect.stringContaining("overlaps amber's src"),
    });
    expect(inbox(project, 'amber')).toContain('cobalt has reserved src/lib');
    expect(kinds(project)).toEqual(['incursion']);
    expect(project.ok('agent', 'status', '--scope', 'src/lib/a.ts')).toMatch(/src\/lib +cobalt .*INVADING/);
    expect(project.refused('agent', 'release', 'src/lib', '--as', 'amber')).toContain('only its owner');
    project.ok('agent', 'release', 'src/lib', '--as', 'cobalt');
    expect([kinds(project), kinds(project, { minutesLater: 20 })]).toEqual([[], ['stale']]);
  });

  test('of simultaneous reservations one wins', async () => {
    const project = new Project();
    const exits = await Promise.all(
      Array.from(
        { length: 6 },
        (_, index) => project.start('agent', 'reserve', 'src', '--as', `agent${index}`).exited,
      ),
    );
    expect(exits.toSorted()).toEqual([0, 2, 2, 2, 2, 2]);
    expect(holds(project)).toHaveLength(1);
  });

  test('bad input is refused', () => {
    const project = new Project();
    for (const [args, cause] of [
      [['/etc'], 'outside'],
      [['a/../../b'], 'outside'],
      [['src', '--ttl', '4'], 'from 5 to 1440'],
      [['src', '--ttl', 'long'], 'from 5 to 1440'],
    ]) {
      expect(project.refused('agent', 'reserve', ...args, '--as', 'amber')).toContain(cause);
    }
  });

  test('write sets and claims are holds too', () => {
    const project = pairProject();
    project.session('log', 'ada: here');
    project.ok('comms', 'init', 'DEE');
    expect(project.refused('agent', 'reserve', 'src/fare.ts', '--as', 'amber')).toContain('ada holds');
    expect(project.refused('comms', 'post', 'CLAIM', 'src/*', '--as', 'DEE')).toContain('write_set');
  });
});

test("an edit in another's reserved paths is named by the hook, and is silent until an INFO explains it", () => {
  const project = new Project();
  project.ok('agent', 'reserve', 'src/lib', '--as', 'amber');
  project.ok('agent', 'join', '--register', 'cobalt');
  project.ok(
    'agent',
    'send',
    'Renaming parse()',
    '--as',
    'amber',
    '--to',
    'broadcast',
    '--category',
    'DECISION',
  );
  hook(project, bash('popcorn agent heartbeat --as cobalt'));
  expect(hook(project, edit(project, 'src/lib/a.ts'))).toMatchObject({
    exit: 0,
    context: expect.stringMatching(/amber's reserved paths.*Renaming parse\(\)/s),
  });
  hook(project, edit(project, 'src/lib/a.ts', 'PostToolUse'));
  expect(project.status().attention).toMatchObject([
    { kind: 'silent_incursion', text: expect.stringContaining('cobalt edited src/lib/a.ts') },
  ]);
  project.ok('agent', 'send', 'Fixed an import', '--as', 'cobalt', '--to', 'amber', '--category', 'INFO');
  expect(kinds(project)).toEqual([]);
});

test('a HANDOFF needs the lead until its recipient acknowledges it', () => {
  const project = new Project();
  project.ok('agent', 'join', '--register', 'amber');
  project.ok('agent', 'join', '--register', 'cobalt', '--role', 'backend');
  expect(project.refused('agent', 'send', 'x', '--as', 'amber', '--to', 'nobody')).toContain(
    'no agent named nobody',
  );
  project.ok('agent', 'send', 'Yours now', '--as', 'amber', '--to', 'role:backend', '--category', 'handoff');
  const [{ id }] = project.status().messages;
  expect(inbox(project, 'cobalt')).toContain('Yours now');
  expect(kinds(project)).toEqual(['ack_due']);
  expect(project.refused('agent', 'ack', id, '--as', 'amber')).toContain('Only its recipient');
  project.ok('agent', 'ack', id, '--as', 'cobalt');
  expect(project.status()).toMatchObject({ attention: [], messages: [{ state: 'delivered' }] });
});

describe('join', () => {
  function leftBehind() {
    const project = new Project().initGit();
    project.ok('agent', 'reserve', 'src', '--as', 'amber');
    project.ok('agent', 'heartbeat', '--as', 'cobalt');
    return project.write('src/new file.ts', 'half done');
  }

  test('names the previous owner, and adopts only with evidence and once it is silent', () => {
    const project = leftBehind();
    expect(project.refused('agent', 'join', '--non-interactive')).toContain(
      'amber: uncommitted changes to src/new file.ts',
    );
    expect(project.refused('agent', 'join', '--register', 'amber')).toContain('taken');
    expect(project.refused('agent', 'join', '--adopt', 'amber')).toContain('amber is active');
    expect(project.refused('agent', 'join', '--adopt', 'cobalt', { minutesLater: 20 })).toContain(
      'Nothing shows',
    );
    project.ok('agent', 'join', '--adopt', 'amber', { minutesLater: 20 });
    expect(project.ok('feed', '--once')).toContain('identity adopted: uncommitted changes');
  });

  test('asks at a terminal', async () => {
    const terminal = await new Terminal(leftBehind(), ['agent', 'join']).shows(
      'amber: uncommitted',
      'a new name to register:',
    );
    await terminal.type('indigo', 'enter').shows('Registered indigo.');
    expect(await terminal.exited).toBe(0);
  });
});
