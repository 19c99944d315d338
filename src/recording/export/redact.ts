import { attempt, messageOf, Refusal } from '../../system/errors.ts';
import { textAfter } from '../../system/reading/change.ts';
import { Recording, type TimedChange } from '../recording.ts';

// Secrets are masked in the files, before anything is drawn: on the screen one could be cut in two,
// and no longer match. A mask is as long as what it hides, so every offset stays right.

export function parsePatterns(sources: readonly string[]): RegExp[] {
  return sources.map((source) => {
    try {
      return new RegExp(source, 'gm');
    } catch (error) {
      throw new Refusal(`--redact ${source} is not a regular expression: ${messageOf(error)}`);
    }
  });
}

const hide = (secret: string): string => secret.replace(/[^\r\n]/g, '•');

function maskText(text: string, patterns: readonly RegExp[]): string {
  return patterns.reduce((masked, pattern) => masked.replace(pattern, hide), text);
}

/** Masks inside string values only, so that the JSON still parses. */
function maskJson(text: string, patterns: readonly RegExp[]): string {
  return text.replace(/"((?:[^"\\\n]|\\.)*)"(\s*:)?/g, (literal, inner: string, colon?: string) => {
    const value = attempt(() => JSON.parse(`"${inner}"`) as string) ?? inner;
    const masked = maskText(value, patterns);
    if (colon !== undefined || masked === value) return literal;
    const encoded = JSON.stringify(masked);
    return encoded.length <= literal.length ? encoded.padEnd(literal.length) : `"${hide(inner)}"`;
  });
}

/** The recording with every match masked, even one that was written in pieces. */
export function redacted(recording: Recording, patterns: readonly RegExp[]): Recording {
  const changes = [...recording.changes];
  /** For each file: its text since it was last rewritten, and the changes that make that up. */
  const runs = new Map<string, { text: string; pieces: { index: number; length: number }[] }>();
  const finishRun = (path: string): void => {
    const { text = '', pieces = [] } = runs.get(path) ?? {};
    const masked =
      /\.jsonl?$/.test(path) || (/^@.*/.test(path) && /^[[{]/.test(text))
        ? maskJson(text, patterns)
        : maskText(text, patterns);
    let offset = 0;
    for (const { index, length } of pieces) {
      changes[index] = { ...changes[index], text: masked.slice(offset, (offset += length)) } as TimedChange;
    }
    runs.delete(path);
  };
  recording.changes.forEach((change, index) => {
    if (!('text' in change)) return;
    const { t, path, at } = change;
    const text = textAfter(runs.get(path)?.text ?? '', change);
    if (change.op !== 'append') finishRun(path);
    if (change.op === 'splice') changes[index] = { t, op: 'write', path, at, text };
    const { pieces = [] } = runs.get(path) ?? {};
    pieces.push({ index, length: change.op === 'append' ? change.text.length : text.length });
    runs.set(path, { text, pieces });
  });
  for (const path of [...runs.keys()]) finishRun(path);

  const copy = new Recording(recording.name);
  for (const change of changes) copy.changes.push({ ...change, path: maskText(change.path, patterns) });
  const label = recording.header?.label ?? null;
  return Object.assign(copy, {
    header: { startedAt: recording.startedAt, label: label && maskText(label, patterns) },
    duration: recording.duration,
  });
}
