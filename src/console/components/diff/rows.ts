import { parsePatch, type StructuredPatch, type StructuredPatchHunk } from 'diff';
import { attempt } from '../../../platform/errors.ts';
import { printableLine } from '../../../platform/sanitize.ts';

/** A minified file has lines that would fill many screens. */
const LONGEST_LINE = 1000;

export interface DiffFile {
  readonly path: string;
  /** What happened to it beyond its lines, such as `deleted`. */
  readonly note: string;
  readonly added: number;
  readonly removed: number;
}

export interface DiffRow {
  readonly kind: 'file' | 'hunk' | 'note' | 'added' | 'removed' | 'same';
  readonly file: DiffFile | null;
  readonly text: string;
  readonly oldLine?: number;
  readonly newLine?: number;
  /** The lines of its hunk, which are coloured together because a comment may span them. */
  readonly hunk?: readonly DiffRow[];
}

export interface ReadDiff {
  readonly files: readonly DiffFile[];
  readonly rows: readonly DiffRow[];
  /** The width of the largest line number. */
  readonly digits: number;
}

function shownLine(line: string): string {
  const text = printableLine(line.slice(0, LONGEST_LINE).replace(/\r$/, '').replaceAll('\t', '    '));
  return line.length > LONGEST_LINE ? `${text}…` : text;
}

function pathOf(name: string | undefined): string | null {
  return name === undefined || name === '/dev/null' ? null : printableLine(name.replace(/^[ab]\//, ''));
}

function fileOf(patch: StructuredPatch): DiffFile {
  const before = patch.isCreate ? null : pathOf(patch.oldFileName);
  const after = patch.isDelete ? null : pathOf(patch.newFileName);
  const isKept = before !== null && after !== null;
  const notes = [
    before === null && 'new',
    after === null && 'deleted',
    isKept && before !== after && `was ${before}`,
    isKept && patch.oldMode !== patch.newMode && `mode ${patch.oldMode ?? ''} to ${patch.newMode ?? ''}`,
    patch.isBinary && 'binary',
  ];
  const lines = patch.hunks.flatMap((hunk) => hunk.lines);
  return {
    path: after ?? before ?? '',
    note: notes.filter(Boolean).join(', '),
    added: lines.filter((line) => line.startsWith('+')).length,
    removed: lines.filter((line) => line.startsWith('-')).length,
  };
}

function hunkRows({ oldStart, newStart, lines }: StructuredPatchHunk, file: DiffFile): DiffRow[] {
  const hunk: DiffRow[] = [];
  let oldLine = oldStart;
  let newLine = newStart;
  for (const line of lines) {
    const text = shownLine(line.slice(1));
    if (line.startsWith('\\')) hunk.push({ kind: 'note', file, text: text.trim() });
    else if (line.startsWith('+')) hunk.push({ kind: 'added', file, text, hunk, newLine: newLine++ });
    else if (line.startsWith('-')) hunk.push({ kind: 'removed', file, text, hunk, oldLine: oldLine++ });
    else hunk.push({ kind: 'same', file, text, hunk, oldLine: oldLine++, newLine: newLine++ });
  }
  return hunk;
}

function patchRows(patch: StructuredPatch): DiffRow[] {
  const file = fileOf(patch);
  const hunks = patch.hunks.flatMap((hunk, index): DiffRow[] => {
    const rows = hunkRows(hunk, file);
    return index === 0 ? rows : [{ kind: 'hunk', file, text: '' }, ...rows];
  });
  return [{ kind: 'file', file, text: file.path }, ...hunks];
}

/** A part that is no whole patch, such as one that was cut short, is shown as it is. */
function sectionRows(section: string): DiffRow[] {
  const patches = attempt(() => parsePatch(section))?.filter(({ newFileName }) => newFileName !== undefined);
  if (patches?.length) return patches.flatMap(patchRows);
  const lines = section.trim() === '' ? [] : section.trimEnd().split('\n');
  return lines.map((line) => ({ kind: 'note', file: null, text: shownLine(line) }));
}

export function readDiff(text: string): ReadDiff {
  const rows = text.split(/^(?=diff --git )(?<![^\n])/m).flatMap(sectionRows);
  const files = rows.flatMap(({ kind, file }) => (kind === 'file' && file ? [file] : []));
  const largest = rows.reduce((most, { oldLine = 0, newLine = 0 }) => Math.max(most, oldLine, newLine), 0);
  return { files, rows, digits: String(largest).length };
}
