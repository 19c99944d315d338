import { closeSync, openSync, writeSync } from 'node:fs';
import { KB } from '../platform/limits.ts';
import type { Undo } from './append.ts';
import { decoderFor, encode, lineBreaks, styleOf, type Encoding } from '../platform/encoding.ts';

// Changing a line without changing its length loses nothing that others append at the same time.

export interface FoundLine {
  /** Its bytes, without a BOM or its line end. */
  readonly start: number;
  readonly end: number;
  readonly bytes: Buffer;
  readonly text: string;
  readonly encoding: Encoding;
}

export function findLine(file: Buffer, line: number): FoundLine {
  const { encoding, bom } = styleOf(file.subarray(0, KB));
  const carriageReturn = encode('\r', encoding);
  let start = bom ? encode('\ufeff', encoding).length : 0;
  let end = file.length;
  let number = 1;
  for (const at of lineBreaks(file, encoding)) {
    if (number === line) {
      end = at;
      break;
    }
    start = at + carriageReturn.length;
    number += 1;
  }
  if (end > start && file.subarray(end - carriageReturn.length, end).equals(carriageReturn)) {
    end -= carriageReturn.length;
  }
  const bytes = file.subarray(start, end);
  return { start, end, bytes, text: decoderFor(encoding)(bytes), encoding };
}

function overwrite(path: string, bytes: Buffer, position: number): void {
  const fd = openSync(path, 'r+');
  try {
    writeSync(fd, bytes, 0, bytes.length, position);
  } finally {
    closeSync(fd);
  }
}

/** Writes `text` over the line, padded with spaces. It must not be longer than the line. */
export function overwriteLine(path: string, { start, bytes, encoding }: FoundLine, text: string): Undo {
  const padded = Buffer.alloc(bytes.length, encode(' ', encoding));
  encode(text, encoding).copy(padded);
  overwrite(path, padded, start);
  return () => overwrite(path, bytes, start);
}
