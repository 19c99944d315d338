import { textAfter } from '../../files/reading/change.ts';
import { UNSAVED_PATH } from '../../protocols/code/files.ts';
import { JOURNAL_NAME } from '../../protocols/code/places.ts';
import { isPresencePath } from '../../protocols/presence/presence.ts';
import type { Recording, TimedChange } from '../recording.ts';
import { splicesFor } from '../splices.ts';
import { CodeMask } from './mask-code.ts';
import { maskJson, maskText } from './mask.ts';

export const isSnapshots = (path: string): boolean => path.endsWith(`/${JOURNAL_NAME}`);

/** A file's text since it was last rewritten, and the changes that make that up. */
interface Run {
  text: string;
  readonly pieces: { readonly index: number; readonly length: number }[];
  /** The masked text that the rewrite replaced. */
  readonly maskedBefore: string;
}

export function isJson(path: string, text: string): boolean {
  return /\.jsonl?$/.test(path) || (path.startsWith('@') && /^[[{"]/.test(text));
}

function maskFile(path: string, text: string, patterns: readonly RegExp[]): string {
  return isJson(path, text) ? maskJson(text, patterns) : maskText(text, patterns);
}

function maskedChanges(changes: readonly TimedChange[], patterns: readonly RegExp[]): TimedChange[] {
  const masked = changes.map((change): TimedChange[] => [change]);
  const runs = new Map<string, Run>();
  const codeMasks = new Map<string, CodeMask>();

  const finishRun = (path: string): string => {
    const run = runs.get(path);
    if (!run) return '';
    const whole = maskFile(path, run.text, patterns);
    let offset = 0;
    for (const { index, length } of run.pieces) {
      const change = changes[index] as Extract<TimedChange, { text: string }>;
      const { t, at } = change;
      const text = whole.slice(offset, offset + length);
      offset += length;
      if (change.op !== 'splice') masked[index] = [{ ...change, text }];
      else {
        const splices = splicesFor(run.maskedBefore, { op: 'write', path, at, text });
        // A slice would keep the whole text of each rewrite in memory.
        masked[index] = splices.map((each) => ({ ...each, t, text: structuredClone(each.text) }));
      }
    }
    return whole;
  };

  for (const [index, change] of changes.entries()) {
    const { path } = change;
    if (change.op === 'fault') masked[index] = [{ ...change, reason: maskText(change.reason, patterns) }];
    if (!('text' in change)) continue;
    if (isSnapshots(path)) {
      const mask =
        (change.op === 'append' ? codeMasks.get(path) : undefined) ??
        new CodeMask((text) => maskText(text, patterns));
      codeMasks.set(path, mask);
      masked[index] = [{ ...change, text: mask.take(change.text) }];
      continue;
    }
    const earlier = runs.get(path);
    const text = textAfter(earlier?.text ?? '', change);
    if (change.op === 'append' && earlier) {
      earlier.text = text;
      earlier.pieces.push({ index, length: change.text.length });
    } else runs.set(path, { text, pieces: [{ index, length: text.length }], maskedBefore: finishRun(path) });
  }
  for (const path of runs.keys()) finishRun(path);
  return masked.flat().map((change) => ({ ...change, path: maskText(change.path, patterns) }));
}

/** The recording with every match masked, even one that was written in pieces. */
export function redacted(recording: Recording, patterns: readonly RegExp[]): Recording {
  if (patterns.length === 0) return recording;
  const changes = recording.changes.filter(({ path }) => path !== UNSAVED_PATH);
  const label = recording.header?.label ?? null;
  return recording.withChanges(maskedChanges(changes, patterns), label && maskText(label, patterns));
}

/** The changes as if no prompt had shown what it asked about, in those presence files that `isMeant`. */
export function withoutEditsAsked(
  changes: readonly TimedChange[],
  isMeant: (presence: string) => boolean,
): TimedChange[] {
  const texts = new Map<string, string>();
  return changes.map((change): TimedChange => {
    const { t, path, at } = change;
    if (!('text' in change) || !isPresencePath(path)) return change;
    const text = textAfter(texts.get(path) ?? '', change);
    texts.set(path, text);
    return {
      t,
      op: 'write',
      path,
      at,
      text: isMeant(text) ? text.replace(/"whole":\s*"(?:[^"\\]|\\.)*"/g, '"whole":""') : text,
    };
  });
}

/** The recording as if no snapshot had been taken, and no prompt had shown the edit that it asked about. */
export function withoutCode(recording: Recording): Recording {
  const changes = recording.changes.filter(({ path }) => !isSnapshots(path) && path !== UNSAVED_PATH);
  return recording.withChanges(withoutEditsAsked(changes, () => true));
}
