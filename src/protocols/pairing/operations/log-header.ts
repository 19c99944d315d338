import { linkSync, lstatSync, renameSync, rmSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { attempt } from '../../../platform/errors.ts';
import { appendWhole } from '../../../files/append.ts';
import { stage } from '../../../files/staging.ts';
import type { Batch } from '../../../files/batch.ts';
import { confined } from '../../../files/confine.ts';
import { encode } from '../../../platform/encoding.ts';
import { findLine, overwriteLine } from '../../../files/in-place.ts';
import { namesIn, readBytes, readRange, withFile } from '../../../files/read.ts';
import { MINUTE, pause } from '../../../platform/time.ts';

// Agents append to LOG.md without any lock, so renaming a new file over it would lose what they add
// meanwhile. Headers are padded, and overwritten in place. Where one does not fit, the old file
// stays behind as a hard link whose name says how much of it was copied, and the rest is carried over.

const PADDED_BYTES = 120;
const OLD_LOG = /^\.LOG\.md\.(\d+)\.(\d+)\.px-old$/;
/** How long a writer that opened the old file just before the rename is given to finish. */
const STRAGGLER_WAIT = 15;

export function paddedHeader(header: string): string {
  return header + ' '.repeat(Math.max(0, PADDED_BYTES - Buffer.byteLength(header)));
}

function oldLogsIn(root: string, folder: string): string[] {
  return namesIn(root, folder).filter((name) => OLD_LOG.test(name));
}

/** Appends to LOG.md whatever has landed in its earlier copies. The caller holds the write lock. */
export function carryOverLog(root: string, folder: string): void {
  for (const name of oldLogsIn(root, folder)) {
    const [, inode = '', copied = '0'] = OLD_LOG.exec(name) ?? [];
    const log = confined(root, `${folder}/LOG.md`);
    const link = join(dirname(log), name);
    withFile(root, `${folder}/${name}`, ({ fd, stats }) => {
      const wasNeverReplaced = stats.ino === lstatSync(log, { throwIfNoEntry: false })?.ino;
      if (!wasNeverReplaced && stats.size > Number(copied)) {
        appendWhole(log, readRange(fd, Number(copied), stats.size));
        renameSync(link, join(dirname(log), `.LOG.md.${inode}.${stats.size}.px-old`));
      } else if (wasNeverReplaced || Date.now() - stats.ctimeMs > MINUTE) rmSync(link);
    });
  }
}

/** Puts `header` in place of the heading on `line`. False when that line is no longer one heading. */
export function rewriteHeader(batch: Batch, folder: string, line: number, header: string): boolean {
  const path = `${folder}/LOG.md`;
  const bytes = readBytes(batch.root, path) ?? Buffer.alloc(0);
  const old = findLine(bytes, line);
  if (!/^\s*#+[^\r]*task[^\r]*$/i.test(old.text)) return false;
  if (encode(header, old.encoding).length <= old.end - old.start) {
    batch.step(path, (target, undos) => {
      undos.push(overwriteLine(target, old, header));
      return () => undefined;
    });
    return true;
  }

  const content = Buffer.concat([
    bytes.subarray(0, old.start),
    encode(paddedHeader(header), old.encoding),
    bytes.subarray(old.end),
  ]);
  batch.step(path, (target, undos) => {
    const link = join(dirname(target), `.LOG.md.${lstatSync(target).ino}.${bytes.length}.px-old`);
    const isLinked = attempt(() => (linkSync(target, link), true)) ?? false;
    if (!isLinked) {
      // With no hard links on this file system, add a header: the last one counts.
      undos.push(appendWhole(target, `\n${paddedHeader(header)}\n`));
      return () => undefined;
    }
    undos.push(() => rmSync(link));
    const rename = stage(target, content, undos);
    return () => {
      rename();
      // What cannot be carried over now stays in the link, for the next write.
      attempt(() => carryOverLog(batch.root, folder));
      pause(STRAGGLER_WAIT);
      attempt(() => carryOverLog(batch.root, folder));
    };
  });
  return true;
}
