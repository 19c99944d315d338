import fs from 'node:fs';
import fc from 'fast-check';
import { fromMarkdown } from 'mdast-util-from-markdown';
import { gfmFromMarkdown } from 'mdast-util-gfm';
import { gfm } from 'micromark-extension-gfm';
import { expect, test } from 'vitest';
import { takeBack } from '../../src/actions/take-back.ts';
import { editLine } from '../../src/protocols/pairing/formats/edits.ts';
import { paragraph } from '../../src/recording/review/blocks.ts';
import { markdownPieces } from '../../src/recording/review/markdown.ts';
import { FARE, repositoryProject } from '../protocols/code/support.ts';
import { commitFile, pair, plannedPair } from '../support/pairing.ts';
import { pairProject, Project, TEAM } from '../support/project.ts';
import { seeded } from '../support/properties.ts';
import { approvedProject, LONG_EVIDENCE, playObjections, reviewedProject } from '../support/reviewed.ts';

function review(project, name, ...options) {
  project.ok('export', '--team', 'ferry', '-o', `../${name}`, ...options);
  return project.read(`../${name}`);
}

const sectionOf = (text, title) => text.split(/^(?=#{2,3} )/m).find((part) => part.includes(`# ${title}`));
const parse = (text) => fromMarkdown(text, { extensions: [gfm()], mdastExtensions: [gfmFromMarkdown()] });
const typesIn = (node) => [node.type, ...(node.children ?? []).flatMap(typesIn)];

test('a team that nobody recorded can be judged from its review, long after it has closed', () => {
  const project = reviewedProject();
  const whileOpen = review(project, 'open.md');
  project.session('close', '--force');
  project.ok('init', 'later', '--agents', 'cy');
  project.write('src/fare.ts', '// all different now\n');
  const text = review(project, 'closed.md');

  expect(text.match(/^## .*/gm)).toEqual(
    ['Result', 'Diff', 'Tasks', 'Objections', 'Escalations', 'Stalls', 'Retros', 'Did pairing pay?'].map(
      (title) => `## ${title}`,
    ),
  );
  expect(sectionOf(text, 'Result')).toContain('3: 1 fixed, 1 rejected and 1 called fixed with no change');
  expect(sectionOf(text, 'Before you merge').match(/^- .*/gm)).toEqual([
    '- OBJ-1-03 was answered FIXED with no change to the code.',
    '- T1 was completed with 4 lines that bo was never shown.',
    '- T1 has changes outside its write set: README.md (author not known).',
    '- T1 left README.md uncommitted.',
    '- The team was closed by force.',
  ]);
  expect(sectionOf(text, 'T1')).toMatch(
    /zone 1 costs 280[^]*Edits:\*\* ada: `src\/fare.ts`[^]*a lower fare[^]*Lower the fare[^]*\+ {2}return 240/,
  );
  const fixed = sectionOf(text, 'OBJ-1-01');
  expect(fixed).toContain(LONG_EVIDENCE);
  expect(fixed).toMatch(/> 3 {4}return 25 \+[^]*is 240 now[^]*\n- {2}return 25 \+.*\n\+ {2}return 240 \+/);
  expect(sectionOf(text, 'OBJ-1-02')).toMatch(/if \(!zone\) throw.*\n> 3 [^]*The code did not change/);
  expect(sectionOf(text, 'OBJ-1-03')).toMatch(/\+const KEY[^]*Moved to the vault[^]*did not change/);
  expect(sectionOf(text, 'Did pairing pay')).toMatch(/\| bo \| 1 \| 1 \| 1 \| 1 \| \d+s \|/);
  expect(fixed).toBe(sectionOf(whileOpen, 'OBJ-1-01'));
  expect(text).not.toContain('all different');
  expect(typesIn(parse(text)).filter((type) => /html|image/.test(type))).toEqual([]);
  expect(text).not.toMatch(/[^\\]\[link/);
});

test('the top says what a lead must know to merge, and the summary is only that', () => {
  const project = approvedProject();
  const head = project.git('rev-parse', 'HEAD').slice(0, 8);
  const summary = project.ok('export', '--summary', '-o', '-');
  expect(summary).toMatch(new RegExp(`passed.* on the code of commit \`${head}\`\n`));
  expect(sectionOf(summary, 'Before you merge')).toContain('- **flag** bo on T1: `fare()` now throws');
  expect(summary).toMatch(/T1 .*\*\*approved\*\* by bo, driven by ada, \+1 −0: Zones are priced/);
  expect(summary).toMatch(/T2 .*\*\*under review\*\*/);
  expect(summary).toContain('The tasks add up to +2 −1, and the whole is +1 −0');
  expect(sectionOf(summary, 'Advice that changed')).toMatch(/OBJ-1-01 by bo: Too dear → Halved/);
  expect(summary.match(/^## .*|```/gm)).toEqual(['## Result']);

  const text = project.ok('export', '-o', '-');
  expect(sectionOf(text, 'Diff')).toMatch(/@@ -0,0 \+1(,1)? @@\n\+three a zone\n/);
  expect(sectionOf(text, 'T1')).toMatch(
    /through a shell or by hand: `fare.txt`[^]*Submitted by ada[^]*chat by bo[^]*See fare.txt and \\~\/notes[^]*Approved by bo/,
  );
  expect(text).not.toContain(project.base);
});

test('a task that was taken back is named, and is not in the diff', async () => {
  const project = plannedPair();
  project.session('take-snapshots');
  commitFile(project, 'README.md', 'two a zone\n');
  pair(project, 'ada', 'submit', 'Priced');
  pair(project, 'bo', 'diff');
  pair(project, 'bo', 'approve');
  expect(project.ok('export', '--summary', '-o', '-')).toContain('No agent raised a flag');
  await takeBack({ root: project.root, team: 'ferry' }, 'T1', { reason: 'Too dear' });
  const summary = project.ok('export', '--summary', '-o', '-');
  expect(sectionOf(summary, 'Before you merge')).toMatch(/T1: Taken back in \w+: Too dear/);
  expect(summary).toContain('**Code:** no change');
});

test('lines that were seen only after the task had ended count as unreviewed', () => {
  const project = reviewedProject();
  project.session('diff', 'bo', 'T1');
  project.session('retro', 'bo', 'Look sooner');
  project.write(`${TEAM}/RETRO.md`, '# Retro\n- Kept\n- {what to do again}\n');
  const text = review(project, 'review.html');
  expect(text).toContain('was completed unreviewed: bo saw its last lines only afterwards');
  expect(text).toMatch(/every line, but the last only after (the commit and )?the task&#39;s end/);
  expect(text).toContain('Kept');
  expect(text).not.toContain('{what');
});

test('credentials are masked unasked, wherever they stand, and the export says so', () => {
  const project = reviewedProject().write('prod.env', 'KEY=hush\n');
  project.session('log', 'ada: ran PGPASSWORD=tide-table-77 psql, as tide-table-77 is the password');
  const { stderr } = project.run('export', '-o', 'review.md', '--team', 'ferry');
  expect(stderr).toContain('Masked 1 likely credential: PGPASSWORD.\nLeft out the content of prod.env.');
  expect(project.read('review.md')).not.toMatch(/tide-table|hush/);
});

test('--redact covers code, and --no-code leaves it out', () => {
  const project = reviewedProject();
  for (const name of ['review.md', 'review.html']) {
    expect(review(project, name)).toContain('sk-abc123');
    const masked = review(project, name, '--redact', 'sk-[a-z0-9]+');
    expect(masked).not.toContain('abc123');
    expect(masked).toContain('•••••••••');
    const bare = review(project, name, '--no-code');
    expect(bare).not.toMatch(/abc123|no zone|Changed by sed/);
    expect(bare).toContain('The base fare is 240 now');
  }
});

test('a recording holds the code, and gives the same review with no project at hand', async () => {
  const project = repositoryProject();
  const recorder = project.start('record', '-o', '../session.jsonl');
  await expect.poll(() => recorder.stderr).toContain('Recording to');
  playObjections(project).session('close', '--force');
  expect(await recorder.exited).toBe(0);
  const fromFiles = review(project, 'files.md');
  expect(review(project, 'both.html', '../session.jsonl')).toContain('id="player"');
  fs.rmSync(project.root, { recursive: true });

  const elsewhere = new Project('elsewhere', project);
  const exported = (name, ...options) => {
    elsewhere.ok('export', '../session.jsonl', '-o', name, ...options);
    return elsewhere.read(name);
  };
  expect(sectionOf(exported('out.md'), 'OBJ-1-01')).toBe(sectionOf(fromFiles, 'OBJ-1-01'));
  expect(exported('out.cast')).toContain('zone * 40');
  expect(exported('out.cast', '--no-code')).not.toContain('zone * 40');
  expect(exported('out.html', '--redact', 'zone \\* 40')).not.toMatch(/zone \* (<[^>]*>)?40/);
  const steps = project.read('../session.jsonl').trim().split('\n').map(JSON.parse);
  const { t } = steps.find(({ text }) => text?.includes('"reason":"checkpoint"'));
  const status = JSON.parse(elsewhere.ok('replay', '../session.jsonl', '--at', `${t / 1000}`, '--json'));
  expect(status.tasks[0].code).toMatchObject({ added: 2, removed: 1, files: ['src/fare.ts'] });
});

test('a secret is masked in every version of a file, though an edit holds only a part of it', () => {
  const project = reviewedProject();
  const secret = (middle) => `BEGIN KEY\n${middle}\nEND KEY\n${FARE}`;
  project.ok('assign', '--title', 'Keys', '--driver', 'bo', '--navigator', 'ada', '--advisor', '-');
  project.session('take-snapshots');
  project
    .write('src/key.pem', secret('firstsecret'))
    .session('advice', 'OBJECTION', 'OBJ-2-01', 'ada', 'Old');
  project.session('take-snapshots');
  project.write('src/key.pem', secret('secondsecret'));
  expect(review(project, 'review.md', '--redact', 'BEGIN KEY[^]*?END KEY')).not.toMatch(
    /(first|second)secret/,
  );
});

test('outside git it says once that there is no code, and has the whole edit history', () => {
  const project = pairProject();
  project.append(
    '.popcorn-xp/context-store.log',
    editLine(Date.now(), 'ada', 'src/fare.ts', null).repeat(5000),
  );
  project.session('advice', 'OBJECTION', 'OBJ-1-01', 'bo', 'See src/fare.ts:3');
  project.session('close', '--force');
  const text = review(project, 'review.md');
  expect(text.match(/no code to show|snapshot/g)).toEqual(['no code to show']);
  expect(text).toContain('`src/fare.ts` ×5000');
  expect(text).toContain('OBJ-1-01 **still blocks**');
  expect(project.refused('export', '--team', 'ferry', '-o', 'out.cast')).toContain('needs a recording');
});

test('in the Markdown, any line of text reads as that text', () => {
  const pieces = [...'*_`<>&#[]()!|~\\-+=:;. a1é', ' * ', '&amp;', '<b>', 'www.', 'http://', 'a_b'];
  const lines = fc.array(fc.constantFrom(...pieces), { minLength: 1 }).map((parts) => parts.join('').trim());
  const textOf = (node) => node.value ?? node.children.map(textOf).join('');
  fc.assert(
    fc.property(lines.filter(Boolean), (line) => {
      const tree = parse([...markdownPieces([paragraph(line)])].join(''));
      // The parser links a bare address after it has read the escapes. It still shows as it was typed.
      expect(typesIn(tree).filter((type) => !['root', 'paragraph', 'text', 'link'].includes(type))).toEqual(
        [],
      );
      expect(textOf(tree)).toBe(line);
    }),
    seeded(1000),
  );
});
