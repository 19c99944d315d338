import fc from 'fast-check';
import { expect, test } from 'vitest';
import { readChanges } from '../../../src/files/reading/files.ts';
import { reservedPathWarnings } from '../../../src/hooks/reserved-paths.ts';
import { claimsOf } from '../../../src/protocols/mail/claims.ts';
import { risksIn } from '../../../src/protocols/mail/evidence.ts';
import { mailOf } from '../../../src/protocols/mail/mail.ts';
import { POST_TYPES } from '../../../src/protocols/mail/outbox.ts';
import { mailReport } from '../../../src/protocols/mail/report.ts';
import { owedReminder } from '../../../src/protocols/mail/summary.ts';
import { filesFrom, NOON } from '../../support/board.ts';
import { Project } from '../../support/project.ts';
import { seeded } from '../../support/properties.ts';
import { BOX } from './clones.ts';

function entry(minute, type, subject, re = '—', body = '') {
  return `\n## [2026-03-01 10:${minute}] ${type}: ${subject}\nRe: ${re}\n\n${body}\n`;
}

function allThatFollows(files) {
  const mail = mailOf(files);
  return { report: mailReport(mail), claims: claimsOf(mail).claims, risks: mail.posts.map(risksIn) };
}

test('a mailbox that was followed as it grew reads as it does afresh', () => {
  const subject = fc.constantFrom('src/a', 'src/b', 'cache');
  const body = fc.constantFrom('', '1. Why?', '1. `npm test`', '### Notes\nMore', '```');
  const text = fc
    .tuple(fc.integer({ min: 10, max: 14 }), fc.constantFrom(...POST_TYPES), subject, subject, body)
    .map((parts) => entry(...parts));
  const append = fc.record({ handle: fc.constantFrom('ADA', 'BO'), text, cut: fc.nat(60) });
  const property = fc.property(fc.array(append, { maxLength: 12 }), (appends) => {
    const texts = { [`/${BOX}/ADA.md`]: '', [`/${BOX}/BO.md`]: '' };
    let files = filesFrom(texts, NOON);
    for (const { handle, text, cut } of appends) {
      const path = `${BOX}/${handle}.md`;
      for (const part of [text.slice(0, cut), text.slice(cut)]) {
        files = readChanges(files, [{ op: 'append', path, at: NOON, text: part }]);
        allThatFollows(files);
      }
      texts[`/${path}`] += text;
    }
    expect(allThatFollows(files)).toEqual(allThatFollows(filesFrom(texts, NOON)));
  });
  fc.assert(property, seeded(100));
});

test("the hooks' summary of the mail is made again when it is stale or damaged", () => {
  const project = new Project().write(`${BOX}/BO.md`, '').write(`${BOX}/ADA.md`, entry(10, 'CLAIM', 'src/a'));
  const owners = (path) => reservedPathWarnings(project.root, null, 'BO', [path]).map(({ owner }) => owner);
  expect([owners('src/a/x.ts'), owedReminder(project.root, 'BO')]).toEqual([['ADA'], null]);
  expect([owners(`${BOX}/ADA.md`), owners(`${BOX}/BO.md`)]).toEqual([['ADA'], []]);

  project.append(`${BOX}/ADA.md`, entry(11, 'RELEASE', 'src/a') + entry(12, 'QUESTION', 'Cents?'));
  expect(owners('src/a/x.ts')).toEqual([]);
  project.write('.popcorn-xp/.console/cache/mail.json', '{"version":1');
  expect(owedReminder(project.root, 'BO')).toContain('Cents?');
});
