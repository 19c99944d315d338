import fs from 'node:fs';
import { expect, test } from 'vitest';
import { Recording } from '../../src/recording/recording.ts';
import { Project } from '../support/project.ts';

const HEADER = '{"format":"popcorn-recording","version":1,"started":"2026-03-09T12:00:00Z"}\n';

test('a file over the limit is refused before it is read', () => {
  const project = new Project().write('../huge.jsonl', HEADER);
  fs.truncateSync(project.path('../huge.jsonl'), 513 * 2 ** 20);
  expect(project.refused('replay', '../huge.jsonl', '--json')).toContain(
    'over the limit for a recording, 512 MB',
  );
});

test('a stream is refused once it is past a limit', () => {
  const refusalOf = (...pieces) => {
    const recording = new Recording('stdin');
    return expect(() => pieces.forEach((piece) => recording.add(piece)));
  };
  refusalOf('x'.repeat(70_000)).toThrow('not a popcorn recording');
  refusalOf(HEADER, 'junk\n'.repeat(10_001)).toThrow('over 10000 lines that cannot be read');
  refusalOf(HEADER, ...Array(129).fill('x'.repeat(2 ** 20))).toThrow('stdin:2: this line is over the limit');
  refusalOf(HEADER, '{"t":0,"op":"remove","path":"a","at":0}\n'.repeat(1_000_001)).toThrow(
    'a million changes',
  );
});

test.each([
  'null',
  '{"t":-1,"op":"end"}',
  '{"t":1e99,"op":"tick"}',
  '{"t":1,"op":"tick","now":"noon"}',
  '{"t":1,"op":"append","path":"a","at":0}',
  '{"t":1,"op":"write","path":7,"at":0,"text":""}',
  '{"t":1,"op":"splice","path":"a","at":0,"text":"","start":0}',
  '{"t":1,"op":"count","path":"a","at":0,"linesBefore":null}',
  '{"t":1,"op":"rename","path":"a","at":0}',
])('%s is skipped with a warning', (line) => {
  const recording = new Recording('test');
  recording.add(`${HEADER}${line}\n`);
  expect([recording.changes, recording.duration]).toEqual([[], 0]);
  expect(recording.warnings).toEqual(['test:2: this line cannot be read; it is skipped']);
});
