import {
  closeSync,
  constants,
  fstatSync,
  ftruncateSync,
  openSync,
  unlinkSync,
  writeSync,
  existsSync,
} from 'node:fs';
import { KB } from '../platform/limits.ts';
import { checkIsText, decodeWhole, encode, encodeLike, styleOf } from '../platform/encoding.ts';
import { keepsPrivate } from './privacy.ts';
import { readRange } from './read.ts';

export type Undo = () => void;

/** `text` as the file is saved, after a line break if the file's last line has none. */
function bytesToAppend(fd: number, size: number, text: string): Buffer {
  const head = readRange(fd, 0, Math.min(size, KB));
  checkIsText(decodeWhole(head));
  const style = styleOf(head);
  const newline = encode('\n', style.encoding);
  if (size % newline.length !== 0) {
    throw new Error('it is UTF-16 and ends in half a character. Save it again as UTF-8');
  }
  const end = readRange(fd, Math.max(0, size - 3), size);
  const isEmpty = size === 0 || (style.bom && size <= 3);
  return encodeLike(isEmpty || end.subarray(-newline.length).equals(newline) ? text : `\n${text}`, style);
}

/** Removes `written` from the file's end. What another writer has added after it is never cut. */
function takeBack(path: string, written: Buffer, wasNew: boolean): void {
  if (written.length === 0 && !wasNew) return;
  const fd = openSync(path, 'r+');
  try {
    const { size } = fstatSync(fd);
    const start = size - written.length;
    if (start < 0 || !readRange(fd, start, size).equals(written)) {
      throw new Error('another writer has added to it');
    }
    if (wasNew && start === 0) unlinkSync(path);
    else ftruncateSync(fd, start);
  } finally {
    closeSync(fd);
  }
}

/**
 * Appends in one write, so that writers who take no lock cannot interleave with it. Text keeps the file's
 * style. When it fails, a caller that gives `undos` takes the bytes back, and otherwise this does.
 */
export function appendWhole(path: string, content: string | Buffer, undos?: Undo[]): Undo {
  const wasNew = !existsSync(path);
  const flags = constants.O_RDWR | constants.O_APPEND | constants.O_CREAT | constants.O_NONBLOCK;
  const fd = openSync(path, flags, keepsPrivate(path) ? 0o600 : 0o666);
  let bytes: Buffer = Buffer.alloc(0);
  let written = 0;
  const undo: Undo = () => takeBack(path, bytes.subarray(0, written), wasNew);
  undos?.push(undo);
  try {
    try {
      const stats = fstatSync(fd);
      if (!stats.isFile()) throw new Error('it is not a regular file');
      bytes = typeof content === 'string' ? bytesToAppend(fd, stats.size, content) : content;
      // A short write means a full disk; trying the rest brings the error that says so.
      while (written < bytes.length) written += writeSync(fd, bytes, written);
    } finally {
      // A network disk reports a failed write only here.
      closeSync(fd);
    }
  } catch (error) {
    if (!undos) undo();
    throw error;
  }
  return undo;
}
