import { dirname } from 'node:path';
import { namesIn } from '../read.ts';
import { groupBy } from '../../platform/lists.ts';
import { SESSIONS_FOLDER, teamFolder } from '../../platform/project.ts';
import type { Problem } from '../../platform/validate.ts';
import type { Tail } from '../tail.ts';
import type { TextChange } from './change.ts';

/** Turns a file's changes into a document. Pure: `previous` is never modified. */
export interface Format<Doc> {
  read(previous: Doc | null, change: TextChange): Doc;
  /** Whether a rewrite may come as the part that changed, which keeps recordings small and quick. */
  readonly takesSplices?: boolean;
  /** What in the document could not be understood. Each becomes a warning. */
  problems?(doc: Doc): readonly Problem[];
}

/** A family of files that a protocol reads. Declaring one is all it takes to have it watched and recorded. */
export interface FileKind<Doc = unknown> {
  /**
   * Paths relative to the project, which may start with `{team}` or `{home}`. A segment may hold one `*`,
   * and what the stars match, joined by `/`, is the file's key.
   */
  readonly patterns: readonly string[];
  readonly format: Format<Doc>;
  /** For logs of any size, of which only the end is read at first. `bookmark` names a file in `agentsFolder`. */
  readonly tail?: Tail & { readonly bookmark?: string };
  /** For patterns that reach into the user's own folders: whether the files in this one are of the kind. */
  readonly isIn?: (root: string, folder: string) => boolean;
}

export function fileKind<Doc>(
  patterns: string | readonly string[],
  format: Format<Doc>,
  tail?: FileKind['tail'],
): FileKind<Doc> {
  return { patterns: typeof patterns === 'string' ? [patterns] : patterns, format, tail };
}

/** How much of a long log to read, where the reader may ask for another amount than its kind does. */
export function tailOf({ tail }: FileKind, bytes: number | undefined): Tail | undefined {
  return tail && bytes !== undefined ? { bytes } : tail;
}

export function belongsToTeam(kind: FileKind): boolean {
  return kind.patterns.some((pattern) => pattern.startsWith('{team}'));
}

type Segment = { readonly name: string } | { readonly before: string; readonly after: string };

function toSegment(text: string): Segment {
  const [before = '', after] = text.split('*');
  return after === undefined ? { name: text } : { before, after };
}

/** What the segment's star matches in `name`: the empty string when it has none, and null when it does not fit. */
function starIn(segment: Segment, name: string): string | null {
  if ('name' in segment) return segment.name === name ? '' : null;
  const { before, after } = segment;
  const isHidden = before === '' && name.startsWith('.');
  const fits = name.length > before.length + after.length && name.startsWith(before) && name.endsWith(after);
  return fits && !isHidden ? name.slice(before.length, name.length - after.length) : null;
}

export interface Match {
  readonly kind: FileKind;
  readonly key: string;
}

/** The files of some kinds, for one team. */
export class Selection {
  readonly #patterns: { kind: FileKind; segments: Segment[] }[];

  /** Without `home`, as for a recording, either one that the team may have is taken. */
  constructor(kinds: readonly FileKind[], team: string | null, home?: string) {
    const ofTeam = team === null ? [] : [teamFolder(team)];
    const folders: Partial<Record<string, string[]>> = {
      '{team}': ofTeam,
      '{home}': home === undefined ? [SESSIONS_FOLDER, ...ofTeam] : [home],
    };
    this.#patterns = kinds.flatMap((kind) =>
      kind.patterns.flatMap((pattern) => {
        const [first = '', ...rest] = pattern.split('/');
        // A team's name may hold a star, so its segments are never patterns.
        const starts = folders[first]?.map((folder) => folder.split('/').map((name) => ({ name })));
        return (starts ?? [[toSegment(first)]]).map((start) => ({
          kind,
          segments: [...start, ...rest.map(toSegment)],
        }));
      }),
    );
  }

  match(path: string): Match | null {
    const names = path.split('/');
    for (const { kind, segments } of this.#patterns) {
      const stars = segments.length === names.length ? starsIn(segments, names) : null;
      if (stars) return { kind, key: stars.filter(Boolean).join('/') };
    }
    return null;
  }

  /** Whether a selected file could lie below `folder`. */
  leadsThrough(folder: string): boolean {
    const names = folder.split('/');
    return this.#patterns.some(({ segments }) => segments.length > names.length && starsIn(segments, names));
  }

  /** The same, for a folder that a pattern spells out with no star. */
  namesFolder(folder: string): boolean {
    const names = folder.split('/');
    return this.#patterns.some(({ segments }) => starsIn(segments, names)?.every((star) => star === ''));
  }

  /** Each path on disk that may hold a selected file. */
  find(root: string): Map<string, FileKind> {
    const listings = new Map<string, string[]>();
    const list = (folder: string): string[] => {
      if (!listings.has(folder)) listings.set(folder, namesIn(root, folder));
      return listings.get(folder) ?? [];
    };
    const found = new Map<string, FileKind>();
    for (const { kind, segments } of this.#patterns) {
      let paths = [''];
      for (const segment of segments) {
        paths = paths.flatMap((folder) => {
          const names =
            'name' in segment ? [segment.name] : list(folder).filter((name) => starIn(segment, name));
          return names.map((name) => (folder === '' ? name : `${folder}/${name}`));
        });
      }
      for (const [folder, own] of groupBy(paths, dirname)) {
        if (kind.isIn?.(root, folder) === false) continue;
        for (const path of own) if (!path.startsWith('@') && !found.has(path)) found.set(path, kind);
      }
    }
    return found;
  }
}

function starsIn(segments: readonly Segment[], names: readonly string[]): string[] | null {
  const stars: string[] = [];
  // From the end, because patterns share their first segments and differ in their last.
  for (let index = names.length - 1; index >= 0; index -= 1) {
    const segment = segments[index];
    const star = segment ? starIn(segment, names[index] ?? '') : null;
    if (star === null) return null;
    stars.unshift(star);
  }
  return stars;
}
