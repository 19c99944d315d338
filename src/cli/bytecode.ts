import { readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { crc32 } from 'node:zlib';
import { attempt } from '../platform/errors.ts';

// V8 checks neither that bytecode is whole nor that it was made from this source: damage crashes the
// process, and an edit of equal length runs the old code. So a file is named by its source's checksum,
// and starts with its own.

const CHECKSUM_BYTES = 4;

export function bytecodePath(bundle: string, source: Buffer): string {
  return `${bundle}.${crc32(source).toString(16)}.${process.arch}-${process.versions.v8}.cache`;
}

export function readBytecode(path: string): Buffer | undefined {
  const file = attempt(() => readFileSync(path));
  if (file === undefined || file.length <= CHECKSUM_BYTES) return undefined;
  const bytecode = file.subarray(CHECKSUM_BYTES);
  return file.readUInt32LE() === crc32(bytecode) ? bytecode : undefined;
}

/** Bytecode only saves time, so failing to keep it is no fault. */
export function keepBytecode(path: string, bytecode: Buffer): void {
  const checksum = Buffer.alloc(CHECKSUM_BYTES);
  checksum.writeUInt32LE(crc32(bytecode));
  const draft = `${path}.${process.pid}`;
  attempt(() => {
    writeFileSync(draft, Buffer.concat([checksum, bytecode]));
    renameSync(draft, path);
  });
  attempt(() => rmSync(draft, { force: true }));
}
