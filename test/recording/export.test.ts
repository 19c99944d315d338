import { expect, test } from 'vitest';
import { Project } from '../support/project.ts';
import { DEMO_RECORDING, writeRecording } from '../support/recording.ts';
import { emulator, visibleLines } from '../support/terminal.ts';

function exported(name, ...options) {
  const project = writeRecording(new Project());
  project.ok('export', 'session.jsonl', '-o', name, ...options);
  return project.read(name);
}

async function screenAt(cast, seconds) {
  const [{ width, height }, ...events] = cast
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line));
  const terminal = emulator(width, height);
  await new Promise((resolve) =>
    terminal.write(
      events.flatMap(([at, code, text]) => (code === 'o' && at <= seconds ? text : [])).join(''),
      resolve,
    ),
  );
  return visibleLines(terminal).join('\n');
}

test('a cast shows what the lead would have seen, with a marker for each key moment', async () => {
  const cast = exported('out.cast');
  const markers = cast
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line))
    .filter((event) => event[1] === 'm');
  expect(
    markers
      .filter(([, , label]) => !label.includes('bo is silent'))
      .map(([at, , label]) => [at, label.split(':')[0]]),
  ).toEqual([
    [60, 'objection'],
    [300, 'stall'],
    [480, 'nudge'],
    [660, 'resolution'],
  ]);
  expect(await screenAt(cast, 30)).toContain('Nothing needs you');
  expect(await screenAt(cast, 425)).toMatch(/Driver · ada .*○ idle 7m[^]*OBJ-1-01 BLOCKS T1 6m/);
  expect(cast).not.toContain('owned');
});

test('a review says who drove, how long each objection blocked, who stalled and how a nudge was answered', () => {
  const review = exported('out.md');
  for (const row of [
    /T1 Price a trip \*\*in progress\*\* driven by ada/,
    /OBJ-1-01 \*\*FIXED\*\*\n\nRaised by bo on T1, 12:01:00; blocked for 10m/,
    /Answered FIXED, 12:11:00:\n\n> Moved to the vault/,
    /12:00:00 ada was silent for 10m/,
    /With ada on T1: answered\n\nlead, 12:08:00:\n\n> Rotate[^]*ada, 12:10:00:\n\n> On it/,
    /Check for keys sooner/,
    /```mermaid\ntimeline\n/,
  ]) {
    expect(review).toMatch(row);
  }
  expect(review).not.toMatch(/<img|<\/script|[^\\]\[link|\x1b/);
  expect(review.match(/```/g)).toHaveLength(2);
});

test.each(['out.cast', 'out.html', 'out.md'])(
  '%s masks a secret, even one that was written in pieces',
  (name) => {
    const text = exported(name, '--redact', 'sk-abc\\d+');
    expect(text).not.toMatch(/sk-ab|abc123/);
    expect(text).toContain('•••••••••');
  },
);

test('bad requests are refused before anything is written', () => {
  const project = writeRecording(new Project());
  expect(project.refused('export', 'session.jsonl', '-o', 'out.gif')).toContain('.cast, .html or .md');
  expect(project.refused('export', 'session.jsonl', '-o', 'out.md', '--redact', '(')).toContain(
    'not a regular expression',
  );
});

test('the shipped demo recording is labelled as scripted, and has every kind of key moment', () => {
  const project = new Project();
  project.ok('export', DEMO_RECORDING, '-o', 'demo.md');
  const review = project.read('demo.md');
  for (const part of [
    '(scripted demo)',
    ': objection',
    ': stall',
    ': nudge',
    ': resolution',
    ': rotation',
    ': submission',
    ': approval',
    ': flag',
  ]) {
    expect(review).toContain(part);
  }
});
