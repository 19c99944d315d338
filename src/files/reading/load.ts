import { causeOf } from '../../platform/errors.ts';
import { memo } from '../../platform/memo.ts';
import { checkIsText, decoderFor } from '../../platform/encoding.ts';
import { agentsFolder, homeOf } from '../home.ts';
import { readRange, readWholeText, withFile, type OpenFile } from '../read.ts';
import { encodingOfFile, linesBefore, tailStart } from '../tail.ts';
import { TEAM_PATH, virtualWrite, type FileChange, type Write } from './change.ts';
import { filesByPath, noFiles, notLoaded, readChanges, type Files } from './files.ts';
import { Selection, tailOf, type FileKind } from './kind.ts';

/** A project's root, and the team whose files are meant. */
export interface Place {
  readonly root: string;
  readonly team: string | null;
}

export interface LoadOptions {
  /** Of the kinds that these paths belong to, read only them. `loadFiles` reads nothing else. */
  readonly paths?: readonly string[];
  /** Read less of a long log than its kind asks for. */
  readonly tailBytes?: number;
  /** Set by commands that write anyway. Watching never changes the disk. */
  readonly moveBookmarks?: boolean;
}

export function modifiedAt({ stats }: OpenFile): number {
  return Math.floor(stats.mtimeMs);
}

function snapshot(place: Place, path: string, kind: FileKind, options: LoadOptions): FileChange | null {
  const { root } = place;
  const tail = tailOf(kind, options.tailBytes);
  try {
    return withFile(root, path, (file): Write => {
      const at = modifiedAt(file);
      const start = tail ? tailStart(file, tail) : 0;
      if (start === 0) return { op: 'write', path, at, text: readWholeText(file) };
      const decode = decoderFor(encodingOfFile(file.fd));
      const text = checkIsText(decode(readRange(file.fd, start, file.stats.size)));
      const bookmark =
        kind.tail?.bookmark === undefined
          ? undefined
          : {
              root,
              path: `${agentsFolder(place)}/${kind.tail.bookmark}`,
              mayWrite: options.moveBookmarks === true,
            };
      return { op: 'write', path, at, text, linesBefore: linesBefore(file, start, bookmark) };
    });
  } catch (error) {
    return { op: 'fault', path, at: Date.now(), reason: causeOf(error) };
  }
}

/** Reads the files of some kinds once, through the same readers as live watching. */
export function loadFiles(place: Place, kinds: readonly FileKind[], options: LoadOptions = {}): Files {
  const { root, team } = place;
  const selection = new Selection(kinds, team, homeOf(place));
  const wanted =
    options.paths?.map((path) => [path, selection.match(path)?.kind] as const) ?? selection.find(root);
  const changes: FileChange[] = [virtualWrite(TEAM_PATH, team ?? '')];
  for (const [path, kind] of wanted) {
    const change = kind && snapshot(place, path, kind, options);
    if (change) changes.push(change);
  }
  return readChanges(noFiles(kinds), changes);
}

/**
 * Like `loadFiles`, but reads each kind when it is first asked for, so that a command pays only for what it uses.
 * `virtual` gives the text of virtual files. Changes can be applied to the `kinds`.
 */
export function openFiles(
  place: Place,
  kinds: readonly FileKind[],
  options: LoadOptions = {},
  virtual: Readonly<Record<string, () => string>> = {},
): Files {
  const load = memo((kind: FileKind) => {
    const [path = ''] = kind.patterns;
    if (path.startsWith('@')) {
      const text = virtual[path]?.();
      if (text === undefined) throw notLoaded(kind);
      return filesByPath(readChanges(noFiles([kind]), [virtualWrite(path, text)]), kind);
    }
    const own = options.paths?.filter((each) => new Selection([kind], place.team).match(each));
    return filesByPath(loadFiles(place, [kind], { ...options, paths: own?.length ? own : undefined }), kind);
  });
  return { ...noFiles(kinds), team: place.team, load };
}
