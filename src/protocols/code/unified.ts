import { KB } from '../../platform/limits.ts';
import type { Diff, FileDiff } from './diff.ts';
import type { Omission } from './formats/records.ts';
import { CODE_LIMITS } from './limits.ts';
import { splitLines, type LineEdit } from './lines.ts';
import { linesOfVersion, ORDINARY_MODE } from './version.ts';

const CONTEXT = 3;

export interface DiffLine {
  readonly sign: ' ' | '+' | '-';
  /** With its line break, if it has one. */
  readonly text: string;
  /** Its number in the old file and in the new one, from 1. */
  readonly oldNumber: number | null;
  readonly newNumber: number | null;
}

export interface Hunk {
  readonly header: string;
  readonly lines: readonly DiffLine[];
}

export const OMISSION_TEXTS: Record<Omission, string> = {
  binary: 'it is not text',
  too_large: `it is over ${CODE_LIMITS.fileBytes / KB} KB`,
  no_room: 'the snapshots had no room for it',
  ignored: 'git ignores it',
  private: 'only its owner may read it',
  filtered: 'git stores it through a filter',
  credentials: 'it holds credentials',
  unreadable: 'it could not be read',
  build_output: 'it is the output of a build',
  repository: 'it is a repository of its own',
};

/** Edits that lie so close together that their context would meet. */
function neighbours(edits: readonly LineEdit[]): LineEdit[][] {
  const groups: LineEdit[][] = [];
  let end = -Infinity;
  for (const edit of edits) {
    const [start, removed] = edit;
    if (start - end > 2 * CONTEXT) groups.push([]);
    groups.at(-1)?.push(edit);
    end = start + removed;
  }
  return groups;
}

function range(linesBefore: number, length: number): string {
  return length === 1 ? `${linesBefore + 1}` : `${linesBefore + Math.min(1, length)},${length}`;
}

export function hunksOf({ before, edits }: Pick<FileDiff, 'before' | 'edits'>): Hunk[] {
  const old = linesOfVersion(before);
  let growth = 0;
  return neighbours(edits).map((group) => {
    const lines: DiffLine[] = [];
    const oldStart = Math.max(0, (group[0]?.[0] ?? 0) - CONTEXT);
    const newStart = oldStart + growth;
    let oldNumber = oldStart;
    let newNumber = newStart;
    const add = (sign: DiffLine['sign'], texts: readonly string[]): void => {
      for (const text of texts) {
        if (sign !== '+') oldNumber += 1;
        if (sign !== '-') newNumber += 1;
        lines.push({
          sign,
          text,
          oldNumber: sign === '+' ? null : oldNumber,
          newNumber: sign === '-' ? null : newNumber,
        });
      }
    };
    for (const [start, removed, text] of group) {
      add(' ', old.slice(oldNumber, start));
      add('-', old.slice(start, start + removed));
      add('+', splitLines(text));
    }
    add(' ', old.slice(oldNumber, oldNumber + CONTEXT));
    growth = newNumber - oldNumber;
    const header = `@@ -${range(oldStart, oldNumber - oldStart)} +${range(newStart, newNumber - newStart)} @@`;
    return { header, lines };
  });
}

/** Quoted as git does it, so that no name can pass for a line of the diff. */
function quoted(name: string): string {
  if (!/["\\\x00-\x1f\x7f]/.test(name)) return name;
  const escaped = name
    .replace(/["\\]/g, '\\$&')
    .replace(/[\x00-\x1f\x7f]/g, (char) => `\\${char.charCodeAt(0).toString(8).padStart(3, '0')}`);
  return `"${escaped}"`;
}

function fileHeader({ path, from = path, before, after, omitted, edits }: FileDiff): string[] {
  const lines = [`diff --git ${quoted(`a/${from}`)} ${quoted(`b/${path}`)}`];
  if (before === null) lines.push(`new file mode ${after?.mode ?? ORDINARY_MODE}`);
  else if (after === null) lines.push(`deleted file mode ${before.mode}`);
  else if (before.mode !== after.mode) lines.push(`old mode ${before.mode}`, `new mode ${after.mode}`);
  if (from !== path) lines.push(`rename from ${quoted(from)}`, `rename to ${quoted(path)}`);
  const oldName = before ? quoted(`a/${from}`) : '/dev/null';
  const newName = after ? quoted(`b/${path}`) : '/dev/null';
  // The tab tells `patch` where a name with spaces ends.
  const ended = (name: string): string => (name.includes(' ') ? `${name}\t` : name);
  if (omitted === 'binary') lines.push(`Binary files ${oldName} and ${newName} differ`);
  else if (omitted !== null) lines.push(`Not shown: ${OMISSION_TEXTS[omitted]}`);
  else if (edits.length > 0) lines.push(`--- ${ended(oldName)}`, `+++ ${ended(newName)}`);
  return lines;
}

function lineText({ sign, text }: DiffLine): string {
  return text.endsWith('\n') ? sign + text : `${sign}${text}\n\\ No newline at end of file\n`;
}

export function unifiedFile(file: FileDiff): string {
  const hunks = hunksOf(file).map(({ header, lines }) => `${header}\n${lines.map(lineText).join('')}`);
  return `${fileHeader(file).join('\n')}\n${hunks.join('')}`;
}

/** The diff as `git diff` would print it. */
export function unifiedText({ files }: Diff): string {
  return files.map(unifiedFile).join('');
}

/** Control characters, and the marks that reorder text or break lines. A carriage return may end a line. */
const CONTROL = /\r(?!\n)|[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f\u061c\u200e\u200f\u2028-\u202e\u2066-\u2069]/g;

/** Code with nothing in it that a terminal would act on. Unlike in prose, an escape sequence stays visible. */
export function printableCode(text: string): string {
  return text.replace(CONTROL, '\ufffd');
}
