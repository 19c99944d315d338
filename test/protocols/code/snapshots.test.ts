import { execFileSync, spawnSync } from 'node:child_process';
import fs from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { writeRequest } from '../../../src/protocols/code/requests.ts';
import { findProgram, pairProject, POPCORN, Project, TEAM } from '../../support/project.ts';
import {
  changedLines,
  codeProject,
  FARE,
  JOURNAL,
  numbered,
  repositoryProject,
  say,
  startTask,
} from './support.ts';

const waitFor = (read) => expect.poll(read, { timeout: 30_000 });

function gitFolderState(project) {
  const entries = fs.readdirSync(project.path('.git'), { recursive: true });
  return entries.map((name) => [name, fs.lstatSync(project.path(`.git/${name}`)).mtimeMs]);
}

describe('snapshots', () => {
  test("are taken with the user's git settings from variables too", async () => {
    const project = codeProject().write('../ignored', 'draft.ts\n');
    const setting = { GIT_CONFIG_KEY_0: 'core.excludesFile', GIT_CONFIG_VALUE_0: project.path('../ignored') };
    Object.assign(project.env, { GIT_CONFIG_COUNT: '1', ...setting });
    project.write('src/draft.ts', 'DRAFT\n').write('src/zones.ts', 'export const ZONES = 4;\n');
    project.session('log', 'ada: zones');
    await waitFor(() => project.read(JOURNAL)).toContain('ZONES = 4');
    expect(project.read(JOURNAL)).not.toContain('DRAFT');
  });

  test('are taken with no console open, and catch what a shell changed', async () => {
    const project = codeProject();
    project.write('src/zones.ts', 'export const ZONES = 4;\n');
    project.session('log', 'ada: zones');
    await waitFor(() => project.read(JOURNAL)).toContain('ZONES = 4');
  });

  test('give a diff that git applies, whatever was done to the files', () => {
    const project = codeProject({
      'gone.txt': 'old\n',
      'long.txt': numbered(60),
      'dos.txt': 'a\r\nb\r\n',
      'run.sh': 'true\n',
      'open end.txt': 'a\nb',
    });
    const copy = new Project('copy', project);
    copy.git('clone', '-q', project.root, '.');
    project.write('src/scratch.ts', 'made and removed\n');
    project.write('long.txt', numbered(60).replace('line 3\n', '').replace('line 40\n', 'forty\nmore\n'));
    say(project, 'log', 'ada: first');
    project.commit('Halfway');
    for (const path of ['src/scratch.ts', 'gone.txt']) fs.rmSync(project.path(path));
    project.write('long.txt', `top\n${project.read('long.txt')}`).write('dos.txt', 'a\r\nc\r\n');
    project.write('open end.txt', 'a\nb\nc').write('src/é "q".ts', 'new\n').write('empty', '');
    fs.chmodSync(project.path('run.sh'), 0o755);
    fs.symlinkSync('/etc/hostname', project.path('link'));
    say(project, 'task-complete', '1', 'ada', 'done');

    execFileSync('git', ['apply'], {
      cwd: copy.root,
      env: copy.env,
      input: project.ok('diff', 'T1'),
      stdio: 'pipe',
    });
    for (const each of [project, copy]) each.git('add', '-A', '--', '.');
    expect(copy.git('write-tree')).toBe(project.git('write-tree'));
  });

  test('leave out what was uncommitted before the task, and what came after it', () => {
    const project = repositoryProject();
    project.write('src/fare.ts', `// mine\n${FARE}`);
    startTask(project);
    project.append('src/fare.ts', '// first task\n');
    say(project, 'task-complete', '1', 'ada', 'done');
    project.append('src/fare.ts', '// between\n');
    startTask(project, 'bo', 'ada');
    project.append('src/fare.ts', '// second task\n');
    expect(changedLines(project.ok('diff', '1'))).toEqual(['+// first task']);
    expect(changedLines(project.ok('diff'))).toEqual(['+// second task']);
  });

  test('that waited, as in a sandbox, leave a later edit to a later snapshot', async () => {
    const project = repositoryProject();
    project.configure({ snapshots: false });
    startTask(project);
    project.configure({});
    writeRequest(
      { root: project.root, team: 'ferry' },
      [{ reason: 'start', subject: 'T1' }],
      Date.now(),
      null,
    );
    const requestedAt = fs.statSync(project.path(`${TEAM}/.code/requests`)).ctimeMs;
    await waitFor(
      () => fs.statSync(project.write('src/late.ts', 'late\n').path('src/late.ts')).ctimeMs,
    ).toBeGreaterThan(requestedAt);
    expect(changedLines(project.ok('diff'))).toEqual(['+late']);
    project.session('take-snapshots');
    expect(changedLines(project.ok('diff'))).toEqual(['+late']);
  });

  test('date a start that asked for none, as with the reference script, from its claim', async () => {
    const project = repositoryProject().write('src/before.ts', 'before\n');
    const writtenAt = Date.now();
    await waitFor(() => Math.floor(Date.now() / 1000) * 1000).toBeGreaterThan(writtenAt);
    project.configure({ snapshots: false });
    startTask(project);
    project.configure({});
    // Files are stamped by a coarser clock than events.
    const startedAt = Date.now();
    await waitFor(() => Date.now()).toBeGreaterThan(startedAt + 20);
    project.write('src/during.ts', 'during\n');
    expect(changedLines(project.ok('diff'))).toEqual(['+during']);
    say(project, 'log', 'ada: first');
    expect(changedLines(project.session('diff', 'bo'))).toEqual(['+during']);
  });

  test('never change .git, and run nothing that an agent could plant', () => {
    const project = repositoryProject();
    const planted = project
      .write('../planted', `#!/bin/sh\ntouch ${project.base}/ran\ncat\n`)
      .path('../planted');
    fs.chmodSync(planted, 0o755);
    for (const hook of ['post-index-change', 'reference-transaction']) {
      project.write(`.git/hooks/${hook}`, project.read('../planted'));
      fs.chmodSync(project.path(`.git/hooks/${hook}`), 0o755);
    }
    const keys = [
      'core.fsmonitor',
      'core.pager',
      'diff.external',
      'gpg.program',
      'filter.a=b.clean',
      'filter.a=b.smudge',
    ];
    for (const key of keys) project.git('config', key, planted);
    project.git('config', '--global', 'filter.wide.process', planted);
    project.write('.git/info/attributes', '*.ts filter=a=b\n*.md filter=wide\n');
    const before = gitFolderState(project);

    startTask(project);
    project.write('src/fare.ts', FARE.replace('250', '260')).write('README.md', 'A scratch project\r\n');
    say(project, 'log', 'ada: dearer');
    expect(project.session('diff', 'bo')).toContain('fare.ts\nNot shown: git stores it through a filter');
    expect(project.has('../ran')).toBe(false);
    expect(gitFolderState(project)).toEqual(before);
  });

  test('never hold an ignored file, or what a link leads to', () => {
    const project = codeProject({ 'lib/a.txt': 'a\n' });
    project.append('.git/info/exclude', 'local.key\n');
    project.write('../home/.config/git/ignore', '*.pem\n').write('../outside/a.txt', 'SECRET\n');
    for (const path of ['.env', 'local.key', 'src/id.pem']) project.write(path, 'SECRET\n');
    fs.symlinkSync(join(project.base, 'outside/a.txt'), project.path('src/link'));
    fs.rmSync(project.path('lib'), { recursive: true });
    fs.symlinkSync(join(project.base, 'outside'), project.path('lib'));
    say(
      project,
      'advice',
      'OBJECTION',
      'OBJ-1-01',
      'bo',
      'See .env:1 and ../outside/a.txt:1 and lib/a.txt:1',
    );
    expect(project.read(JOURNAL)).not.toContain('SECRET');
    expect(project.ok('diff', '--stat')).toMatch(/lib\/a.txt\n.*src\/link\n$/);
  });

  test('stop keeping and showing a file once it is ignored, but keep a tracked one', () => {
    const project = codeProject({ 'tracked.log': 'one\n' });
    project.write('notes.log', 'early\n');
    say(project, 'log', 'ada: notes');
    project.append('.gitignore', '*.log\n');
    project.write('notes.log', 'SECRET\n').write('tracked.log', 'two\n');
    say(project, 'log', 'ada: hidden');
    expect(project.read(JOURNAL)).not.toContain('SECRET');
    expect(changedLines(project.ok('diff'))).toEqual(['+*.log', '-one', '+two']);
  });

  test('leave out the mailboxes', () => {
    const project = codeProject()
      .write('.agents/comms/ADA.md', 'Hello\n')
      .write('docs/a/comms/BO.md', 'Outbox of BO\n');
    expect(project.write('docs/a/guide.md', 'Text\n').ok('diff', '--stat')).toMatch(
      /^\S+ \S+ +docs\/a\/guide.md\n$/,
    );
  });

  test('name a binary or an oversized file, and keep none of it', () => {
    const project = codeProject();
    project.write('src/logo.png', Buffer.from([137, 0, 1])).write('src/big.txt', numbered(60_000));
    say(project, 'log', 'ada: assets');
    expect(project.ok('diff')).toMatch(/big.txt\n.*\nNot shown: it is over 512 KB\n[^]*Binary files/);
    expect(project.read(JOURNAL).length).toBeLessThan(2000);
  });

  test('grow with the edits, and not with the file', () => {
    const project = codeProject({ 'src/long.txt': numbered(10_000) });
    project.append('src/long.txt', 'first\n');
    say(project, 'log', 'ada: first');
    const size = project.read(JOURNAL).length;
    project.write('src/long.txt', `top\n${project.read('src/long.txt')}second\n`);
    say(project, 'log', 'ada: second');
    expect(project.read(JOURNAL).length - size).toBeLessThan(500);
  });

  test('show one changed line where git converts line ends', () => {
    const project = codeProject({ '.gitattributes': '*.bat eol=crlf\n', 'go.bat': 'a\r\nb\r\n' });
    project.write('go.bat', 'a\r\nc\r\n');
    expect(changedLines(project.ok('diff'))).toEqual(['-b', '+c']);
  });

  test('follow the driver into a linked worktree', () => {
    const project = codeProject();
    project.git('worktree', 'add', '-q', '../linked');
    project.write('../linked/src/zones.ts', 'linked\n');
    say(project, 'log', 'ada: zones', { cwd: project.path('../linked') });
    say(project, 'advice', 'SMELL', 'SML-1-01', 'bo', 'From the main worktree');
    expect(changedLines(project.session('diff', 'bo'))).toEqual(['+linked']);
  });

  test('work before the first commit, and in a project below the top of its repository', () => {
    const outer = new Project();
    outer.git('init', '-q');
    const project = new Project('project/packages/ferry', outer).write('src/fare.ts', FARE);
    project.ok('init', 'ferry', '--agents', 'ada,bo', '--dir', '.');
    startTask(project);
    outer.write('elsewhere.txt', 'not ours\n');
    project.append('src/fare.ts', '// more\n');
    outer.commit('Start');
    expect(project.ok('diff', '--stat')).toMatch(/^\+1 −0 +src\/fare.ts\n$/);
  });

  test('go on after a writer was killed in the middle of a line', () => {
    const project = codeProject();
    project.append(JOURNAL, '{"version":1,"type":"snapshot","at":"20');
    project.append('src/fare.ts', '// more\n');
    say(project, 'task-complete', '1', 'ada', 'done');
    expect(changedLines(project.ok('diff'))).toEqual(['+// more']);
  });

  test("never fail an agent's command, and say why they could not be taken", () => {
    const project = codeProject();
    project.write('.git/index', 'damaged');
    expect(project.run('session', 'log', 'One')).toMatchObject({ exit: 0, stderr: '' });
    project.session('take-snapshots');
    expect(project.session('diff', 'bo')).toContain('No snapshot could be taken: git ');
    const blocked = repositoryProject().write(`${TEAM}/.code`, 'a file');
    expect(blocked.run('session', 'log', 'Two')).toMatchObject({ exit: 0, stderr: '' });
  });

  test('keep no more text near the cap of a team, and stop at it', () => {
    const project = codeProject();
    const fillTo = (megabytes) => {
      const padding = megabytes * 2 ** 20 - fs.statSync(project.path(JOURNAL)).size;
      project.append(JOURNAL, `${' '.repeat(padding - 1)}\n`);
    };
    fillTo(25);
    say(project.write('src/zones.ts', 'four\n'), 'log', 'ada: zones');
    expect(project.session('diff', 'bo')).toContain('Not shown: the snapshots had no room for it');
    fillTo(32);
    say(project.write('src/more.ts', 'five\n'), 'log', 'ada: more');
    expect(project.session('diff', 'bo')).toContain('have reached their limit of 32 MB');
  });

  test('are taken before a command ends where its sandbox would end the worker', ({ skip }) => {
    const sandbox = ['--map-root-user', '--pid', '--fork', '--mount-proc'];
    const unshare = findProgram('unshare');
    skip(!unshare || spawnSync(unshare, [...sandbox, 'true']).status !== 0, 'it needs PID namespaces');
    const project = codeProject().write('src/zones.ts', 'four\n');
    const command = [process.execPath, POPCORN, 'session', 'log', 'ada: zones'];
    execFileSync(unshare, [...sandbox, ...command], { cwd: project.root, env: project.env, stdio: 'pipe' });
    expect(project.read(JOURNAL)).toMatch(/ada: zones.*four/);
  });

  test('of old teams go first when the store is full', () => {
    const project = repositoryProject();
    for (let age = 1; age <= 9; age += 1) {
      const path = `.popcorn-xp/old${age}/.code/snapshots.jsonl`;
      project.write(`.popcorn-xp/old${age}/LOG.md`, '# Log\n').write(path, '');
      fs.truncateSync(project.path(path), 30 * 2 ** 20);
      fs.utimesSync(project.path(path), 1e9 - age, 1e9 - age);
    }
    startTask(project);
    const sizeOf = (age) => fs.statSync(project.path(`.popcorn-xp/old${age}/.code/snapshots.jsonl`)).size;
    expect(sizeOf(8)).toBe(30 * 2 ** 20);
    expect(project.read('.popcorn-xp/old9/.code/snapshots.jsonl').slice(0, 200)).toContain(
      'was removed, to keep the snapshots under 256 MB',
    );
  });

  test('are off by one setting, and outside git, and each says so', () => {
    const project = repositoryProject();
    project.configure({ snapshots: false });
    startTask(project);
    const outside = pairProject();
    for (const [each, why] of [
      [project, 'turned off'],
      [outside, 'not in a git repository'],
    ]) {
      expect(each.run('session', 'log', 'One').stderr).toBe('');
      expect(each.session('diff', 'bo')).toContain(why);
      expect(each.run('diff')).toMatchObject({ exit: 0, stdout: '', stderr: expect.stringContaining(why) });
      expect(each.has(`${TEAM}/.code`)).toBe(false);
    }
  });
});
