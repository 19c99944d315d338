import fs from 'node:fs';
import { describe, expect, test } from 'vitest';
import { Project } from '../../support/project.ts';
import {
  changedLines,
  codeProject,
  FARE,
  JOURNAL,
  needsOf,
  numbered,
  repositoryProject,
  say,
  startTask,
} from './support.ts';

const snapshot = (project) => say(project, 'log', 'ada: a step');
const COLLEAGUE = '--author=Other <other@example.invalid>';

/** Gives the branch `upstream` a colleague's commit, made in another clone. */
function upstreamCommit(project, files) {
  const peer = new Project('peer', project);
  peer.git('clone', '-q', project.root, '.');
  for (const [path, text] of Object.entries(files)) peer.write(path, text);
  peer.git('add', '-A');
  peer.git('commit', '-qm', 'Theirs', COLLEAGUE);
  project.git('fetch', '-q', peer.root, 'main:refs/remotes/origin/main');
}

describe('what git calls a change', () => {
  test('a rename is one file, for the lead and for a navigator who saw the old one', () => {
    const project = codeProject({ 'src/long.txt': numbered(400), 'src/logo.png': Buffer.of(0, 1) });
    project.append('src/long.txt', 'seen\n');
    project.session('diff', 'bo');
    project.git('mv', 'src/long.txt', 'src/longer.txt');
    project.git('mv', 'src/logo.png', 'src/mark.png');
    project.append('src/longer.txt', 'new\n');
    const shown = project.session('diff', 'bo');
    expect(shown).toContain('rename from src/logo.png\nrename to src/mark.png\n');
    expect(changedLines(shown)).toEqual(['+new']);
    expect(project.ok('diff', '--stat')).toMatch(/\+2 −0 +src\/long.txt => src\/longer.txt/);
    say(project, 'task-complete', '1', 'ada', 'done');
    expect(needsOf(project, 'unreviewed')).toEqual([]);
  });

  test("a submodule's files are shown, before and after a commit in it", () => {
    const project = repositoryProject();
    const library = new Project('library', project).write('a.ts', 'one\n').initGit();
    project.git('-c', 'protocol.file.allow=always', 'submodule', 'add', '-q', library.root, 'src/library');
    project.commit('Add the library');
    startTask(project).append('src/library/a.ts', 'two\n');
    expect(changedLines(project.session('diff', 'bo'))).toEqual(['+two']);
    project.append('src/library/README.md', 'three\n');
    project.git('-C', 'src/library', 'commit', '-qam', 'More');
    expect(project.session('diff', 'bo')).toMatch(
      /\+Subproject commit[^]*src\/library\/README.md[^]*\+three\n$/,
    );
  });

  test('other encodings and names change by the line, and converted line ends not at all', () => {
    const utf16 = (text) => Buffer.from(`\ufeff${text}`, 'utf16le');
    const project = codeProject({
      '.gitattributes': '*.ps1 working-tree-encoding=UTF-16\n*.txt text=auto\n',
      'a.ps1': utf16('one\ntwo\n'),
      'b.rc': utf16('one\ntwo\n'),
      'c.java': Buffer.from('caf\xe9\n', 'latin1'),
      'd.txt': 'one\ntwo\n',
    });
    project
      .write('a.ps1', utf16('one\nzwei\n'))
      .write('b.rc', utf16('one\ndeux\n'))
      .write('d.txt', 'one\r\ntwo\r\n');
    project.write('c.java', Buffer.from('caf\xe8\n', 'latin1'));
    fs.writeFileSync(Buffer.from(project.path('e\xe9.ts'), 'latin1'), 'odd\n');
    expect(changedLines(project.ok('diff'))).toEqual([
      '-two',
      '+zwei',
      '-two',
      '+deux',
      '-café',
      '+cafè',
      '+odd',
    ]);
  });

  test("a colleague's commits are not the task's, even in a file that both changed", () => {
    const project = codeProject({ 'src/long.txt': numbered(40) });
    upstreamCommit(project, { 'docs/routes.md': 'theirs\n', 'src/long.txt': `theirs\n${numbered(40)}` });
    project.append('src/long.txt', 'ours\n');
    project.commit('Ours');
    project.session('diff', 'bo');
    project.git('rebase', '-q', 'origin/main');
    expect(project.session('diff', 'bo')).toBe('Nothing new in T1.\n');
    expect(project.ok('diff')).toContain('@@ -39,3 +39,4 @@');
    expect(changedLines(project.ok('diff'))).toEqual(['+ours']);
    expect(project.status().tasks[0].code).toMatchObject({ commits: [{ subject: 'Ours' }], uncommitted: [] });
  });

  test("the driver's commits stay its own when they are pushed, or merged with a colleague's", () => {
    const project = codeProject({ 'src/long.txt': numbered(40) });
    upstreamCommit(project, { 'src/long.txt': `theirs\n${numbered(40)}` });
    project.append('src/long.txt', 'ours\n');
    project.git('commit', '-qam', 'Ours', '--author=Agent <agent@example.invalid>');
    project.git('merge', '-q', '--no-edit', 'origin/main');
    project.git('update-ref', 'refs/remotes/origin/main', 'HEAD');
    expect(changedLines(project.ok('diff'))).toEqual(['+ours']);
  });

  test('a touched file is no change, however large or filtered', () => {
    const project = repositoryProject({ 'big.txt': numbered(60_000) });
    project.git('config', 'filter.crypt.clean', 'sed s/SECRET/sealed/');
    project.write('.gitattributes', 'vault filter=crypt\n').write('vault', 'SECRET\n').commit('Seal it');
    startTask(project);
    for (const path of ['big.txt', 'vault']) fs.utimesSync(project.path(path), 1, 1);
    snapshot(project);
    expect(project.ok('diff')).toBe('');
    snapshot(project.write('vault', 'SECRET 2\n'));
    expect(project.ok('diff')).toContain('Not shown: git stores it through a filter');
    expect(project.read(JOURNAL)).not.toContain('SECRET');
  });

  test('a review or a recording in the project is none, and a press release is one', () => {
    const project = codeProject().write('docs/press/comms/launch.md', '# Launch\n');
    project.write('session.jsonl', '{"format":"popcorn-recording","version":1}\n');
    for (const output of ['review.md', 'review.html']) project.ok('export', '-o', output);
    expect(project.ok('diff', '--stat')).toMatch(/^\S+ \S+ +docs\/press\/comms\/launch.md\n$/);
  });
});

describe('what cannot be shown', () => {
  test('is named once, and never counts as seen', () => {
    const project = codeProject()
      .write('src/pay.js', 'charge("\0");\n')
      .write('src/min.js', `${'x'.repeat(3000)}\n`);
    project.write('src/wide.js', `${'y'.repeat(1000)};\n`);
    expect(project.session('diff', 'bo')).toMatch(/more characters[^]*Binary files[^]*y;\n/);
    expect(project.session('diff', 'bo')).toBe('Nothing new in T1.\n');
    expect(project.refused('diff', '--accept')).toContain('still under way');
    say(project, 'task-complete', '1', 'ada', 'done');
    expect(needsOf(project, 'unreviewed')).toMatchObject([
      { text: 'T1 was completed with src/min.js and src/pay.js that bo has not seen' },
    ]);
  });

  test('a task of which no snapshot could be taken is unreviewed', () => {
    const project = codeProject().write('src/fare.ts', `${FARE}//\n`).write('.git/index', 'damaged');
    say(project, 'task-complete', '1', 'ada', 'done');
    expect(needsOf(project, 'unreviewed')).toMatchObject([{ subject: 'T1' }]);
  });

  test("a build's output leaves room for source, and comes after it", () => {
    const project = codeProject().write('src/pay.ts', 'charge\n');
    for (let n = 0; n < 300; n += 1) project.write(`assets/${n}.js`, `${n}${'\nx'.repeat(15_000)}`);
    for (let n = 0; n < 60; n += 1) project.write(`dist/${n}.js`, `${n}\n`);
    const shown = project.session('diff', 'bo', 'T1');
    expect(project.read(JOURNAL).length).toBeLessThan(200_000);
    expect(project.read(JOURNAL)).not.toContain('dist/1.js');
    expect(changedLines(shown)).toContain('+charge');
  });
});

describe('a secret', () => {
  test('is named, and its content is never kept', () => {
    const project = codeProject({ '.gitignore': '' });
    const key = '-----BEGIN OPENSSH PRIVATE KEY-----\nSECRET\n';
    project
      .write('.env.local', 'SECRET\n')
      .write('deploy', key)
      .write('notes.txt', 'SECRET\n')
      .write('own/a.txt', 'SECRET\n');
    project.write('.env.example', 'KEY=\n').write('src/secrets.ts', 'export {};\n');
    fs.chmodSync(project.path('notes.txt'), 0o600);
    fs.chmodSync(project.path('own'), 0o700);
    say(project, 'advice', 'SMELL', 'SML-1-01', 'bo', 'See .env.local:1 and notes.txt:1');
    expect(project.read(JOURNAL)).not.toContain('SECRET');
    expect(changedLines(project.ok('diff'))).toEqual(['+KEY=', '+export {};']);
    expect(project.status().tasks[0].code.unshown).toEqual([
      '.env.local',
      'deploy',
      'notes.txt',
      'own/a.txt',
    ]);
  });

  test('is wiped from the store once it is ignored or made private', () => {
    const project = codeProject()
      .write('a.txt', 'SECRET\n')
      .write('b.txt', 'SECRET too\n')
      .write('src/c.ts', 'kept\n');
    snapshot(project);
    project.append('.git/info/exclude', 'a.txt\n');
    fs.chmodSync(project.path('b.txt'), 0o600);
    snapshot(project);
    expect(project.read(JOURNAL)).not.toContain('SECRET');
    expect(changedLines(project.ok('diff'))).toEqual(['+kept']);
  });
});
