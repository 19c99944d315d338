import { isOneOf } from '../../platform/lists.ts';
import type { ContentRecord, Omission } from './formats/records.ts';
import { withEdits, type LineEdit } from './lines.ts';
import { WITHHELD, type Withheld } from './withheld.ts';

export const ORDINARY_MODE = '100644';

/** A file at one moment. Null stands for a file that does not exist. */
export interface Version {
  readonly hash: string;
  readonly mode: string;
  readonly omitted: Omission | null;
  /** Its text is that of `base`, or no text, with `edits` applied. */
  readonly base: Version | null;
  readonly edits: readonly LineEdit[];
}

export function versionFrom(content: ContentRecord | null, before: Version | null): Version | null {
  if (content === null) return null;
  const { hash, mode = ORDINARY_MODE, omitted = null, edits = [] } = content;
  return { hash, mode, omitted, base: omitted === null ? before : null, edits };
}

/** A text that no snapshot had, such as a file of which only a part was shown. It has no hash. */
export function madeUpVersion(base: Version | null, edits: readonly LineEdit[], mode = base?.mode): Version {
  return { hash: '', mode: mode ?? ORDINARY_MODE, omitted: null, base, edits };
}

export function isWithheld<Content extends { readonly omitted?: Omission | null }>(
  content: Content | null,
): content is Content & { readonly omitted: Withheld } {
  return isOneOf(WITHHELD, content?.omitted ?? '');
}

export function isSameContent(
  a: Pick<Version, 'hash' | 'mode'> | null,
  b: Pick<Version, 'hash' | 'mode'> | null,
): boolean {
  return a?.hash === b?.hash && a?.hash !== '' && a?.mode === b?.mode;
}

const NO_LINES: readonly string[] = [];
const knownLines = new WeakMap<Version, readonly string[]>();

/** None for a file that does not exist, or whose text was left out. */
export function linesOfVersion(version: Version | null): readonly string[] {
  const unknown: Version[] = [];
  let nearest = version;
  while (nearest && !knownLines.has(nearest)) {
    unknown.push(nearest);
    nearest = nearest.base;
  }
  const start = (nearest && knownLines.get(nearest)) ?? NO_LINES;
  const lines = unknown.reduceRight((before, { edits }) => withEdits(before, edits), start);
  if (version) knownLines.set(version, lines);
  return lines;
}
