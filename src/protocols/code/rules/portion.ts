import { KB } from '../../../platform/limits.ts';
import { diffOfFile, type Diff, type FileDiff } from '../diff.ts';
import { editsBetween, splitLines, type LineEdit } from '../lines.ts';
import { unifiedFile } from '../unified.ts';
import { linesOfVersion, ORDINARY_MODE, type Version } from '../version.ts';

/** Clients cut the middle out of a command's output from about 10 KB, and what was cut would count as seen. */
const PORTION_BYTES = 8 * KB;
const LONGEST_LINE = 400;

/** As much of a diff as one look may hold. */
export interface Portion {
  readonly text: string;
  /** With `lacks`, only a part of that file: those edits lead from its new text back to what was shown. */
  readonly files: readonly { readonly path: string; readonly lacks?: LineEdit[] }[];
}

function shortened(file: FileDiff): string {
  const cut = (line: string): string =>
    `${line.slice(0, LONGEST_LINE)}… (${line.length - LONGEST_LINE} more characters)`;
  return unifiedFile(file)
    .split('\n')
    .map((line) => (line.length > LONGEST_LINE ? cut(line) : line))
    .join('\n');
}

/** The edits that make the first `amount` changed lines. */
function firstEdits(edits: readonly LineEdit[], amount: number): LineEdit[] {
  const taken: LineEdit[] = [];
  let left = amount;
  for (const [start, removed, text] of edits) {
    if (left === 0) break;
    const gone = Math.min(removed, left);
    const added = splitLines(text).slice(0, left - gone);
    taken.push([start, gone, added.join('')]);
    left -= gone + added.length;
  }
  return taken;
}

/** The longest start of a file's diff that fits, and at least one line of it. */
function startOf(file: FileDiff): Portion {
  const { path, before, after, edits } = file;
  const partOf = (amount: number): { version: Version; text: string } => {
    const mode = after?.mode ?? before?.mode ?? ORDINARY_MODE;
    const version = {
      hash: `part ${amount}`,
      mode,
      omitted: null,
      base: before,
      edits: firstEdits(edits, amount),
    };
    return { version, text: shortened(diffOfFile(path, before, version) ?? file) };
  };
  let fitting = 1;
  let tooMany = Math.min(file.added + file.removed, PORTION_BYTES);
  while (tooMany - fitting > 1) {
    const middle = Math.floor((fitting + tooMany) / 2);
    if (Buffer.byteLength(partOf(middle).text) <= PORTION_BYTES) fitting = middle;
    else tooMany = middle;
  }
  const { version, text } = partOf(fitting);
  return { text, files: [{ path, lacks: editsBetween(linesOfVersion(after), linesOfVersion(version)) }] };
}

/** Whole files while they fit. A file that fits no portion comes in parts, once the smaller ones have been shown. */
export function firstPortion({ files }: Diff): Portion {
  const shown: { path: string }[] = [];
  let text = '';
  for (const file of files) {
    if (file.added + file.removed > PORTION_BYTES) continue;
    const longer = text + shortened(file);
    if (Buffer.byteLength(longer) > PORTION_BYTES) continue;
    text = longer;
    shown.push({ path: file.path });
  }
  const [first] = files;
  return shown.length === 0 && first ? startOf(first) : { text, files: shown };
}
