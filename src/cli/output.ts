import { fstatSync, statSync, writeSync } from 'node:fs';
import { attempt, errorCode, messageOf } from '../platform/errors.ts';
import { pause } from '../platform/time.ts';
import { printable, printableJson } from '../platform/sanitize.ts';
import { withSourceLines } from './source-lines.ts';

/** Writes without `process.stdout`, which takes several milliseconds to set up and may drop output at exit. */
export function writeAll(fd: 1 | 2, text: string): void {
  const bytes = Buffer.from(text);
  for (let written = 0; written < bytes.length;) {
    try {
      written += writeSync(fd, bytes, written);
    } catch (error) {
      // A reader such as `head` has seen enough.
      if (errorCode(error) === 'EPIPE' && fd === 1) process.exit();
      if (errorCode(error) !== 'EAGAIN' && fd === 2) return;
      if (errorCode(error) !== 'EAGAIN') throw error;
      pause(2);
    }
  }
}

/** Whether what is written there goes to /dev/null, and so must not count as delivered. */
export function isThrownAway(fd: 1 | 2): boolean {
  const stats = attempt(() => fstatSync(fd));
  return (
    stats === undefined ||
    (stats.isCharacterDevice() && stats.rdev === attempt(() => statSync('/dev/null').rdev))
  );
}

/** A result, on stdout. Agents' text passes through here, so nothing in it reaches the terminal as a control. */
export function print(...lines: readonly string[]): void {
  printLines(lines);
}

export function printLines(lines: readonly string[]): void {
  if (lines.length > 0) writeAll(1, `${printable(lines.join('\n'))}\n`);
}

export function printJson(value: unknown): void {
  writeAll(1, `${printableJson(value, 2)}\n`);
}

/** A notice, on stderr. */
export function notify(text: string): void {
  writeAll(2, `${printable(text)}\n`);
}

export function reportError(error: unknown): void {
  // Each bundle has its own copy of UserError, so one is known by its field and not by its class.
  const exitCode = error instanceof Error && 'exitCode' in error && error.exitCode === 2 ? 2 : 1;
  const stack = process.env.POPCORN_DEBUG && error instanceof Error ? error.stack : undefined;
  notify(`popcorn: ${stack ? withSourceLines(stack) : messageOf(error)}`);
  process.exitCode = exitCode;
}
