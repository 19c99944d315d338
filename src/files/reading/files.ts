import { compareText } from '../../platform/lists.ts';
import { memo } from '../../platform/memo.ts';
import type { Problem } from '../../platform/validate.ts';
import { TEAM_PATH, type FileChange } from './change.ts';
import { belongsToTeam, Selection, type FileKind } from './kind.ts';

export interface ReadFile<Doc> {
  readonly path: string;
  /** What the stars in its kind's pattern matched. */
  readonly key: string;
  /** Its modification time. */
  readonly at: number;
  /** Null when it could not be read, and then `fault` says why. */
  readonly doc: Doc | null;
  readonly fault: string | null;
}

/** The files of one kind, by path. It stays the same value until one of them changes. */
export type FilesByPath<Doc> = ReadonlyMap<string, ReadFile<Doc>>;

/** Everything that has been read: the immutable state from which all else is derived. */
export interface Files {
  readonly kinds: readonly FileKind[];
  readonly team: string | null;
  readonly byKind: ReadonlyMap<FileKind, FilesByPath<unknown>>;
  /** Set by `openFiles`: reads a kind when it is first asked for. */
  readonly load?: (kind: FileKind) => FilesByPath<unknown>;
}

export function noFiles(kinds: readonly FileKind[]): Files {
  return { kinds, team: null, byKind: new Map() };
}

const selectionFor = memo((kinds: readonly FileKind[], team: string | null) => new Selection(kinds, team));

/** The reader: applies changes in order. A path that belongs to no kind is ignored. */
export function readChanges(files: Files, changes: readonly FileChange[]): Files {
  let { team } = files;
  const byKind = new Map(files.byKind);
  const copied = new Map<FileKind, Map<string, ReadFile<unknown>>>();
  for (const change of changes) {
    if (change.path === TEAM_PATH) {
      team = change.op === 'write' && change.text !== '' ? change.text : null;
      for (const kind of files.kinds.filter(belongsToTeam)) {
        byKind.delete(kind);
        copied.delete(kind);
      }
      continue;
    }
    const match = selectionFor(files.kinds, team).match(change.path);
    if (match === null) continue;
    const { kind, key } = match;
    const byPath = copied.get(kind) ?? new Map(byKind.get(kind) ?? files.load?.(kind));
    copied.set(kind, byPath);
    byKind.set(kind, byPath);
    const { path, at } = change;
    if (change.op === 'remove') byPath.delete(path);
    else if (change.op === 'fault') byPath.set(path, { path, key, at, doc: null, fault: change.reason });
    else {
      byPath.set(path, {
        path,
        key,
        at,
        doc: kind.format.read(byPath.get(path)?.doc ?? null, change),
        fault: null,
      });
    }
  }
  return { ...files, team, byKind };
}

/** The same files as new values. What is derived from a value lives as long as it does, so this has none of that. */
export function withNothingDerived({ kinds, team, byKind }: Files): Files {
  const copy = (doc: unknown): unknown => (typeof doc === 'object' && doc !== null ? { ...doc } : doc);
  const copies = (byPath: FilesByPath<unknown>): FilesByPath<unknown> =>
    new Map([...byPath].map(([path, file]) => [path, { ...file, doc: copy(file.doc) }]));
  return { kinds, team, byKind: new Map([...byKind].map(([kind, byPath]) => [kind, copies(byPath)])) };
}

const NO_FILES: FilesByPath<never> = new Map();

export function notLoaded(kind: FileKind): Error {
  return new Error(`${kind.patterns.join(', ')} was asked for, but not loaded.`);
}

/** Throws for a kind that was not loaded, which would otherwise pass for one that has no files. */
export function filesByPath<Doc>(files: Files, kind: FileKind<Doc>): FilesByPath<Doc> {
  const found = files.byKind.get(kind) ?? files.load?.(kind);
  if (found === undefined && !files.kinds.includes(kind)) throw notLoaded(kind);
  return (found as FilesByPath<Doc> | undefined) ?? NO_FILES;
}

// Sorted, so that results do not depend on the order in which files appeared.
const sorted = memo((byPath: FilesByPath<unknown>) =>
  [...byPath.values()].sort((a, b) => compareText(a.path, b.path)),
);

/** The files of a kind, in order of path. The array stays the same value until one of them changes. */
export function filesOf<Doc>(files: Files, kind: FileKind<Doc>): readonly ReadFile<Doc>[] {
  return sorted(filesByPath(files, kind)) as ReadFile<Doc>[];
}

/** The file of a kind whose pattern's stars matched `key`. */
export function fileByKey<Doc>(files: Files, kind: FileKind<Doc>, key: string): ReadFile<Doc> | undefined {
  return filesOf(files, kind).find((file) => file.key === key);
}

/** The file of a kind that has only one. */
export function fileOf<Doc>(files: Files, kind: FileKind<Doc>): ReadFile<Doc> | undefined {
  return filesOf(files, kind)[0];
}

export interface Warning extends Problem {
  readonly file: string;
}

export function warningText({ file, line, message }: Warning): string {
  return `${file}${line === null ? '' : `:${line}`}: ${message}`;
}

const MAX_WARNINGS_A_FILE = 20;

/** What could not be read, or not understood, in the files of one kind. */
export function warningsOf(files: Files, kind: FileKind): readonly Warning[] {
  return warningsIn(filesOf(files, kind), kind);
}

const warningsIn = memo((files: readonly ReadFile<unknown>[], kind: FileKind): Warning[] => {
  return files.flatMap(({ path: file, doc, fault }): Warning[] => {
    if (fault !== null) return [{ file, line: null, message: `cannot be read: ${fault}` }];
    const problems = kind.format.problems?.(doc) ?? [];
    const shown = problems
      .slice(0, MAX_WARNINGS_A_FILE)
      .map(({ line, message }) => ({ file, line, message }));
    const more = problems.length - shown.length;
    return more > 0 ? [...shown, { file, line: null, message: `has ${more} more problems` }] : shown;
  });
});
