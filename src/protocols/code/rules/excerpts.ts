import { diffOfFile, isIgnored, type FileDiff } from '../diff.ts';
import { versionAt, type CodeJournal } from '../formats/journal.ts';
import { lineAfter } from '../lines.ts';
import { linesOfVersion } from '../version.ts';
import { mentionsIn, pathsMeant, type Mention } from './mentions.ts';

export interface ExcerptLine {
  readonly number: number;
  /** Without its line break, and not yet made safe to print. */
  readonly text: string;
  /** The advice names this line. The others surround it. */
  readonly isNamed: boolean;
}

/** Lines that advice names, as they were when it was raised. */
export interface Excerpt {
  readonly path: string;
  readonly first: number;
  readonly last: number;
  readonly lines: readonly ExcerptLine[];
}

const CONTEXT = 4;
const MAX_NAMED_LINES = 40;

function numbered(texts: readonly string[], start: number, first: number, last: number): ExcerptLine[] {
  return texts.map((text, index) => {
    const number = start + index;
    return { number, text: text.replace(/\r?\n$/, ''), isNamed: number >= first && number <= last };
  });
}

function excerptOf(journal: CodeJournal, snapshot: number, mention: Mention): Excerpt | null {
  const [path, ...others] = journal.latest.has(mention.file)
    ? [mention.file]
    : pathsMeant(mention.file, [...journal.latest.keys()]);
  if (path === undefined || others.length > 0 || isIgnored(journal, path)) return null;
  const all = linesOfVersion(versionAt(journal, path, snapshot) ?? null);
  const { first } = mention;
  if (first > all.length) return null;
  const last = Math.min(mention.last, all.length, first + MAX_NAMED_LINES - 1);
  const start = Math.max(1, first - CONTEXT);
  return { path, first, last, lines: numbered(all.slice(start - 1, last + CONTEXT), start, first, last) };
}

/** The whole of the file that an excerpt is from. */
export function wholeFile(journal: CodeJournal, snapshot: number, { path, first, last }: Excerpt): Excerpt {
  const all = linesOfVersion(versionAt(journal, path, snapshot) ?? null);
  return { path, first, last, lines: numbered(all, 1, first, last) };
}

export function excerptsFor(journal: CodeJournal, snapshot: number, adviceText: string): Excerpt[] {
  return mentionsIn(adviceText).flatMap((mention) => excerptOf(journal, snapshot, mention) ?? []);
}

/** The number that a line of a diff's new side has in the last snapshot. */
export function lineAsItIsNow(journal: CodeJournal, { path, after }: FileDiff, line: number): number {
  const since = diffOfFile(path, after, journal.latest.get(path)?.after ?? null);
  return lineAfter(since?.edits ?? [], line);
}
