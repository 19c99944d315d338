import { closeSync, constants, openSync, readlinkSync, readSync, type Stats } from 'node:fs';
import { onDisk } from './file-names.ts';
import { MB } from './limits.ts';

// node:crypto is loaded on first use, because every `session` command imports this file.

/** Of a file of any size, or of the name that a link holds. */
export function hashOfFile(file: string, stats: Stats, algorithm: string, opening = ''): Buffer {
  const hash = process.getBuiltinModule('node:crypto').createHash(algorithm).update(opening);
  if (stats.isSymbolicLink()) return hash.update(readlinkSync(onDisk(file), 'buffer')).digest();
  if (!stats.isFile()) throw new Error('It is no regular file.');
  const piece = Buffer.allocUnsafe(Math.min(MB, stats.size + 1));
  const fd = openSync(onDisk(file), constants.O_RDONLY | constants.O_NOFOLLOW | constants.O_NONBLOCK);
  try {
    for (let length = readSync(fd, piece); length > 0; length = readSync(fd, piece)) {
      hash.update(piece.subarray(0, length));
    }
  } finally {
    closeSync(fd);
  }
  return hash.digest();
}

/** The ID that git would give the file, if it converts nothing, in a repository whose IDs have this length. */
export function blobIdOf(file: string, stats: Stats, idLength: number): string {
  return hashOfFile(file, stats, idLength === 64 ? 'sha256' : 'sha1', `blob ${stats.size}\0`).toString('hex');
}
