import fs from 'node:fs';
import { describe, expect, test, vi, onTestFinished } from 'vitest';
import {
  changesSince,
  codeDigest,
  codeIn,
  codeOfRun,
} from '../../../src/protocols/pairing/verification/code.ts';
import { Project } from '../../support/project.ts';

function repository(project = new Project()) {
  for (const [name, value] of Object.entries(project.env)) vi.stubEnv(name, value);
  onTestFinished(() => vi.unstubAllEnvs());
  return project.write('src/fare.ts', 'one\n').initGit();
}

/** The code after a run during which `meanwhile` happens. */
function ran(project, meanwhile, more = {}) {
  const run = {
    folder: project.root,
    startedAt: Date.now() - 50,
    before: codeIn(project.root),
    products: [],
  };
  meanwhile();
  return codeOfRun({ ...run, edits: [], ...more });
}

describe('the code of a verification', () => {
  test('stays the same through staging and committing, and not through an edit', () => {
    const project = repository().write('src/fare.ts', 'two\n').write('src/zone.ts', 'new\n');
    fs.rmSync(project.path('README.md'));
    const [code, digest] = [codeIn(project.root), codeDigest(project.root)];
    expect(code.files).toHaveLength(3);
    project.commit('Work');
    expect([changesSince(project.root, code), codeDigest(project.root)]).toEqual([[], digest]);
    const committed = codeIn(project.root);
    project.git('reset', '-q', 'HEAD~');
    expect(changesSince(project.root, committed)).toEqual([]);
    project.git('stash', '-q', '-u');
    expect(changesSince(project.root, committed)).toEqual(['README.md', 'src/fare.ts', 'src/zone.ts']);
    expect(codeDigest(project.root)).not.toBe(digest);
  });

  test.each(['__proto__', 'constructor', 'a\nb.ts', ' a b ', '-a', ':(top)a', 'caf\xe9.ts'])(
    'has the file %j',
    (name) => {
      const project = repository();
      const path = Buffer.from(project.path(name), 'latin1');
      const before = codeIn(project.root);
      fs.writeFileSync(path, 'one');
      expect(changesSince(project.root, before)).toHaveLength(1);
      const code = JSON.parse(JSON.stringify(codeIn(project.root)));
      expect(changesSince(project.root, code)).toEqual([]);
      fs.writeFileSync(path, 'two');
      expect(changesSince(project.root, code)).toHaveLength(1);
    },
  );

  test('has what git was told not to look at, and what lies in a submodule', () => {
    const project = repository();
    const library = repository(new Project('library', project));
    project.git('-c', 'protocol.file.allow=always', 'submodule', 'add', '-q', library.root, 'library');
    project.commit('Add the library');
    const code = codeIn(project.root);
    project.write('library/src/fare.ts', 'two\n');
    expect(changesSince(project.root, code)).toEqual(['library/src/fare.ts']);
    project.git('-C', 'library', 'commit', '-qam', 'Change it');
    project.git('update-index', '--assume-unchanged', 'README.md');
    project.write('README.md', 'Changed.\n');
    expect(changesSince(project.root, code)).toEqual(['README.md', 'library/src/fare.ts']);
  });

  test('does not change when a filtered file is touched, or mail is posted', () => {
    const project = repository().write('.gitattributes', 'key filter=crypt\n').write('key', 'secret\n');
    project.git('config', 'filter.crypt.clean', 'sed s/secret/sealed/');
    project.commit('Add the key');
    const code = codeIn(project.root);
    fs.utimesSync(project.path('key'), 1, 1);
    project.write('.agents/comms/ADA.md', 'Outbox of ADA\n');
    expect(changesSince(project.root, code)).toEqual([]);
    project.write('key', 'public\n').write('docs/press/comms/launch.md', '# Launch\n');
    expect(changesSince(project.root, code)).toEqual(['docs/press/comms/launch.md', 'key']);
  });

  test('is read from the disk in a folder that git ignores', () => {
    const project = repository().write('.gitignore', 'app\n').write('app/a.ts', 'one\n');
    const code = codeIn(project.path('app'));
    project.write('app/a.ts', 'two\n');
    expect(changesSince(project.path('app'), code)).toEqual(['a.ts']);
  });

  test('takes in the reports of its run, but no source that appears meanwhile', () => {
    const project = repository();
    const made = ['coverage/prettify.js', 'junit.xml', 'notes.txt', 'src/__pycache__/a.pyc'];
    const added = ['conftest.py', 'src/build/new.ts', 'src/rates.dat'];
    const { changed, products } = ran(project, () =>
      [...made, ...added].map((path) => project.write(path, 'x')),
    );
    expect([products.sort(), changed]).toEqual([made, added]);
  });

  test('leaves out what an agent edited during its run, even if that was undone', () => {
    const project = repository();
    const edits = ['notes.txt', 'src/fare.ts'].map((path) => ({ path, isEdit: true, at: Date.now() + 1000 }));
    const edit = () => project.write('notes.txt', 'x').write('src/fare.ts', 'one\n');
    expect(ran(project, edit, { edits }).changed).toEqual(['notes.txt', 'src/fare.ts']);
  });
});
