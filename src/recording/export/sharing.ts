import { isPresent, unique } from '../../platform/lists.ts';
import { patternOf } from '../../platform/secrets.ts';
import { count, listed } from '../../platform/words.ts';
import type { Recording } from '../recording.ts';
import { maskText } from './mask.ts';
import { withShortPaths } from './paths.ts';
import { redacted } from './redact.ts';
import { secretsIn, withheldIn, withoutFiles } from './secrets.ts';

const MAX_NAMED = 8;

function some(names: readonly string[]): string {
  const more = names.length - MAX_NAMED;
  return listed(more > 0 ? [...names.slice(0, MAX_NAMED), `${more} more`] : names);
}

/**
 * The recordings of one export, oldest first, as they may leave the machine, and sentences that say what was taken
 * out. What one of them shows to be a secret is taken out of all.
 */
export function fitToShare(
  originals: readonly (Recording | null)[],
  ownPatterns: readonly RegExp[],
  root: string | null,
): { recordings: (Recording | null)[]; notes: string[] } {
  const files = withheldIn(originals.filter(isPresent));
  const named = originals.map((recording) => recording && withoutFiles(recording, files));
  const secrets = secretsIn(named.filter(isPresent));
  const patterns = [...ownPatterns, ...secrets.map(patternOf)];
  const values = unique(secrets.map(({ value }) => value));
  const distinct = values.filter(
    (value) => !values.some((other) => other !== value && other.includes(value)),
  );
  const notes = [
    secrets.length > 0 &&
      `Masked ${count(distinct.length, 'likely credential')}: ${some(unique(secrets.map(({ name }) => name)))}.`,
    files.size > 0 && `Left out the content of ${some([...files.keys()])}.`,
  ];
  return {
    recordings: named.map((recording) => recording && withShortPaths(redacted(recording, patterns), root)),
    notes: notes.filter(isPresent).map((note) => maskText(note, patterns)),
  };
}
