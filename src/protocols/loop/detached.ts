import { spawn, type ChildProcess } from 'node:child_process';
import { closeSync, fstatSync, mkdtempSync, openSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import * as z from 'zod/mini';
import { causeOf, Refusal } from '../../platform/errors.ts';
import { readRange } from '../../files/read.ts';
import { commandPath } from '../../platform/package.ts';

/** A file with no name. Unlike a pipe, it can still be written once its reader has gone. */
function namelessFile(): number {
  const folder = mkdtempSync(join(tmpdir(), 'popcorn-'));
  const fd = openSync(join(folder, 'stderr'), 'a+');
  rmSync(folder, { recursive: true });
  return fd;
}

const answerSchema = z.object({ refusal: z.nullable(z.string()) });
type Answer = z.infer<typeof answerSchema>;

/** Null when the command failed without answering. */
function answerOf(child: ChildProcess): Promise<Answer | null> {
  return new Promise((resolve, reject) => {
    child.on('error', (error) => reject(new Refusal(`Cannot start popcorn loop: ${causeOf(error)}.`)));
    child.on('close', (exitCode) => resolve(exitCode === 0 ? { refusal: null } : null));
    child.on('message', (message) => resolve(answerSchema.safeParse(message).data ?? null));
  });
}

/**
 * Runs `popcorn loop STEP ARGS` for the project at `folder`, in a session of its own, so that it outlives the caller and its terminal.
 * Resolves once the step is accepted; how it ends shows on the board. Throws the command's own refusal.
 */
export async function runDetached(folder: string, [step = '', ...args]: readonly string[]): Promise<void> {
  const stderr = namelessFile();
  try {
    const child = spawn(process.execPath, [commandPath(), 'loop', step, '--dir', folder, ...args], {
      cwd: folder,
      detached: true,
      stdio: ['ignore', 'ignore', stderr, 'ipc'],
    });
    const answer = await answerOf(child);
    if (child.connected) child.disconnect();
    child.unref();
    if (answer === null) {
      const said = readRange(stderr, 0, fstatSync(stderr).size).toString();
      throw new Refusal(said.trim() || 'popcorn loop ended without saying why.');
    }
    if (answer.refusal !== null) throw new Refusal(answer.refusal);
  } finally {
    closeSync(stderr);
  }
}

/** The other end of `runDetached`, where null accepts. It does nothing in a command that was typed. */
export function answerCaller(refusal: string | null): void {
  const answer: Answer = { refusal };
  // The callback takes the error that comes when the console has already closed.
  if (process.connected) process.send?.(answer, () => undefined);
}
