import { KB } from '../../../platform/limits.ts';
import { diffOfFile, type Diff, type FileDiff } from '../diff.ts';
import { CODE_LIMITS } from '../limits.ts';
import { editsBetween, splitLines, type LineEdit } from '../lines.ts';
import { bulkAmong } from '../paths.ts';
import { unifiedFile } from '../unified.ts';
import { linesOfVersion, madeUpVersion, type Version } from '../version.ts';

/** Clients cut the middle out of a command's output from about 10 KB, and what was cut would count as seen. */
export const PORTION_BYTES = 8 * KB;
/** Of a line that is not new. */
const ENOUGH_TO_KNOW = 400;

/** As much of a diff as one look may hold. */
export interface Portion {
  readonly text: string;
  /** With `lacks`, only a part of that file: those edits lead from its new text back to what was shown. */
  readonly files: readonly { readonly path: string; readonly lacks?: LineEdit[] }[];
}

function shortened(file: FileDiff): string {
  const cut = (line: string): string => {
    const length =
      line.startsWith('+') && line.length <= CODE_LIMITS.lineLength + 1 ? Infinity : ENOUGH_TO_KNOW;
    return line.length > length
      ? `${line.slice(0, length)}… (${line.length - length} more characters)`
      : line;
  };
  return unifiedFile(file).split('\n').map(cut).join('\n');
}

const pathsShown = ({ path, from }: FileDiff): { path: string }[] =>
  from === undefined ? [{ path }] : [{ path }, { path: from }];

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
function startOf(file: FileDiff, bytes: number): Portion {
  const { path, from, before, after, edits } = file;
  const partOf = (amount: number): { version: Version; text: string } => {
    const version = madeUpVersion(before, firstEdits(edits, amount), after?.mode);
    return { version, text: shortened({ ...(diffOfFile(path, before, version) ?? file), from }) };
  };
  let fitting = 1;
  let tooMany = Math.min(file.added + file.removed, bytes);
  while (tooMany - fitting > 1) {
    const middle = Math.floor((fitting + tooMany) / 2);
    if (Buffer.byteLength(partOf(middle).text) <= bytes) fitting = middle;
    else tooMany = middle;
  }
  if (file.added + file.removed <= 1) return { text: shortened(file), files: pathsShown(file) };
  const { version, text } = partOf(fitting);
  const lacks = editsBetween(linesOfVersion(after), linesOfVersion(version));
  return { text, files: [{ path, lacks }, ...pathsShown(file).slice(1)] };
}

/**
 * Whole files while they fit. A file that fits no portion comes in parts, once the smaller ones have been shown.
 * What a build made waits until all source has been.
 */
export function firstPortion(diff: Diff, bytes = PORTION_BYTES): Portion {
  const isBulk = bulkAmong(diff.files.filter(({ before }) => before === null).map(({ path }) => path));
  const isLast = ({ path }: FileDiff): boolean => isBulk(path);
  const source = diff.files.filter((file) => !isLast(file));
  const shown: { path: string }[] = [];
  let text = '';
  for (const files of [source, diff.files.filter(isLast)]) {
    let leftOut: FileDiff | undefined;
    for (const file of files) {
      const longer = file.added + file.removed > bytes ? null : text + shortened(file);
      if (longer === null || Buffer.byteLength(longer) > bytes) leftOut ??= file;
      else {
        text = longer;
        shown.push(...pathsShown(file));
      }
    }
    if (leftOut) return shown.length === 0 ? startOf(leftOut, bytes) : { text, files: shown };
  }
  return { text, files: shown };
}
