import { parseJson } from '../../platform/validate.ts';
import {
  journalSchema,
  type ContentRecord,
  type FileRecord,
  type JournalRecord,
} from '../../protocols/code/formats/records.ts';
import { editsBetween, splitLines, withEdits, type LineEdit } from '../../protocols/code/lines.ts';
import { journalText } from '../../protocols/code/operations/store.ts';

interface Texts {
  readonly plain: readonly string[];
  readonly masked: readonly string[];
}

const NO_TEXT: Texts = { plain: [], masked: [] };

/** The same edits, with the text that they add taken from `lines`. */
function editsTo(lines: readonly string[], edits: readonly LineEdit[]): LineEdit[] {
  let growth = 0;
  return edits.map(([start, removed, text]) => {
    const added = splitLines(text).length;
    const replacement = lines.slice(start + growth, start + growth + added).join('');
    growth += added - removed;
    return [start, removed, replacement];
  });
}

/**
 * Masks a team's snapshots as their lines go by. They hold edits, and an edit may hold only the middle of
 * a secret, so each version of a file is put together, masked whole, and taken apart again.
 */
export class CodeMask {
  readonly #mask: (text: string) => string;
  readonly #files = new Map<string, Texts>();
  #last: string | null = null;
  #rest = '';

  constructor(mask: (text: string) => string) {
    this.#mask = mask;
  }

  /** The lines that `text` completes, masked. One that cannot be read is dropped. */
  take(text: string): string {
    const lines = (this.#rest + text).split('\n');
    this.#rest = lines.pop() ?? '';
    const records = lines.flatMap((line) => parseJson(line, journalSchema).value ?? []);
    return journalText(records.flatMap((record) => this.#record(record) ?? []));
  }

  #record(record: JournalRecord): JournalRecord | null {
    const mask = this.#mask;
    switch (record.type) {
      case 'accepted':
        return { ...record, subject: mask(record.subject) };
      case 'problem':
        return { ...record, text: mask(record.text) };
      case 'shown': {
        const files = record.files.map(({ path, snapshot, lacks }) => ({
          path: mask(path),
          snapshot,
          lacks: lacks?.map(([start, removed, text]): LineEdit => [start, removed, mask(text)]),
        }));
        return { ...record, agent: mask(record.agent), task: mask(record.task), files };
      }
      case 'snapshot':
        if (record.parent !== this.#last) return null;
        this.#last = record.id;
        return {
          ...record,
          marks: record.marks.map(({ reason, subject }) => ({ reason, subject: mask(subject) })),
          files: record.files.map((file) => this.#file(file)),
          commits: record.commits.map(({ hash, at, author, subject }) => ({
            hash: mask(hash),
            at,
            author: mask(author),
            subject: mask(subject),
          })),
          settled: record.settled.map(mask),
          late: record.late.map(mask),
        };
    }
  }

  #file({ path, was, now, ...flags }: FileRecord): FileRecord {
    const maskedWas = was && !this.#files.has(path) ? this.#content(path, was) : undefined;
    if (now === null) this.#files.set(path, NO_TEXT);
    return { path: this.#mask(path), was: maskedWas, now: now && this.#content(path, now), ...flags };
  }

  #content(path: string, content: ContentRecord): ContentRecord {
    const before = content.omitted ? NO_TEXT : (this.#files.get(path) ?? NO_TEXT);
    const plain = withEdits(before.plain, content.edits ?? []);
    const maskedText = this.#mask(plain.join(''));
    const masked = splitLines(maskedText);
    this.#files.set(path, { plain, masked });
    // Kept as they are, the edits still show that one secret gave way to another of the same length.
    const edits = editsTo(masked, content.edits ?? []);
    const isEnough = withEdits(before.masked, edits).join('') === maskedText;
    return { ...content, edits: isEnough ? edits : editsBetween(before.masked, masked) };
  }
}
