import { attempt } from '../../platform/errors.ts';
import { readBytes } from '../../files/read.ts';

export function digestOf(content: string | Buffer): string {
  // Loaded on first use, because hooks import this file and seldom call it.
  return process.getBuiltinModule('node:crypto').createHash('sha256').update(content).digest('hex');
}

/** Null when there is no readable file at `path` inside `folder`. */
export function fileDigest(folder: string, path: string): string | null {
  const bytes = attempt(() => readBytes(folder, path));
  return bytes ? digestOf(bytes) : null;
}
