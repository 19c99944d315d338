import { spawn, type ChildProcess } from 'node:child_process';
import { closeSync, fstatSync, mkdtempSync, openSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { causeOf, Refusal } from '../../platform/errors.ts';
import { readRange } from '../../files/read.ts';
import { commandPath } from '../../platform/package.ts';

const ACCEPTED = 'popcorn-loop-accepted';

/** A file with no name. Unlike a pipe, it can still be written once its reader has gone. */
function namelessFile(): number {
  const folder = mkdtempSync(join(tmpdir(), 'popcorn-'));
  const fd = openSync(join(folder, 'stderr'), 'a+');
  rmSync(folder, { recursive: true });
  return fd;
}

function isAccepted(child: ChildProcess): Promise<boolean> {
  return new Promise((resolve, reject) => {
    child.on('error', (error) => reject(new Refusal(`Cannot start popcorn loop: ${causeOf(error)}.`)));
    child.on('close', (exitCode) => resolve(exitCode === 0));
    child.on('message', (message) => {
      if (message === ACCEPTED) resolve(true);
    });
  });
}

/**
 * Runs `popcorn loop ...args` in a session of its own, so that it outlives the caller and its terminal.
 * Resolves once the step is accepted; how it ends shows on the board. Throws the command's own refusal.
 */
export async function runDetached(root: string, args: readonly string[]): Promise<void> {
  const stderr = namelessFile();
  try {
    const child = spawn(process.execPath, [commandPath(), 'loop', ...args, '--dir', root], {
      cwd: root,
      detached: true,
      stdio: ['ignore', 'ignore', stderr, 'ipc'],
    });
    if (!(await isAccepted(child))) {
      const said = readRange(stderr, 0, fstatSync(stderr).size).toString();
      const message = said.slice(Math.max(0, said.search(/^popcorn: /m))).replace(/^popcorn: /, '');
      throw new Refusal(message.trim() || 'popcorn loop ended without saying why.');
    }
    if (child.connected) child.disconnect();
    child.unref();
  } finally {
    closeSync(stderr);
  }
}

/** The other end of `runDetached`. It does nothing in a command that was typed. */
export function announceAccepted(): void {
  // The callback takes the error that comes when the console has already closed.
  if (process.connected) process.send?.(ACCEPTED, () => undefined);
}
