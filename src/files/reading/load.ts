import { causeOf } from '../../platform/errors.ts';
import { checkIsText, decoderFor } from '../../platform/encoding.ts';
import { readRange, readWholeText, withFile, type OpenFile } from '../read.ts';
import { encodingOfFile, linesBefore, tailStart } from '../tail.ts';
import { TEAM_PATH, virtualWrite, type FileChange, type Write } from './change.ts';
import { noFiles, readChanges, type Files } from './files.ts';
import { Selection, tailOf, type FileKind } from './kind.ts';

/** A project's root, and the team whose files are meant. */
export interface Place {
  readonly root: string;
  readonly team: string | null;
}

export interface LoadOptions {
  /** Read only these paths, instead of looking for every file of the kinds. */
  readonly paths?: readonly string[];
  /** Read less of a long log than its kind asks for. */
  readonly tailBytes?: number;
  /** Set by commands that write anyway. Watching never changes the disk. */
  readonly moveBookmarks?: boolean;
}

export function modifiedAt({ stats }: OpenFile): number {
  return Math.floor(stats.mtimeMs);
}

function snapshot(root: string, path: string, kind: FileKind, options: LoadOptions): FileChange | null {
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
          : { root, path: kind.tail.bookmark, mayWrite: options.moveBookmarks === true };
      return { op: 'write', path, at, text, linesBefore: linesBefore(file, start, bookmark) };
    });
  } catch (error) {
    return { op: 'fault', path, at: Date.now(), reason: causeOf(error) };
  }
}

/** Reads the files of some kinds once, through the same readers as live watching. */
export function loadFiles(
  { root, team }: Place,
  kinds: readonly FileKind[],
  options: LoadOptions = {},
): Files {
  const selection = new Selection(kinds, team);
  const wanted =
    options.paths?.map((path) => [path, selection.match(path)?.kind] as const) ?? selection.find(root);
  const changes: FileChange[] = [virtualWrite(TEAM_PATH, team ?? '')];
  for (const [path, kind] of wanted) {
    const change = kind && snapshot(root, path, kind, options);
    if (change) changes.push(change);
  }
  return readChanges(noFiles(kinds), changes);
}
