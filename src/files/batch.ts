import { basename, dirname, join } from 'node:path';
import { encodeLike, styleOf } from '../platform/encoding.ts';
import { attempt, causeOf, Failure, UserError } from '../platform/errors.ts';
import { KB } from '../platform/limits.ts';
import { appendWhole, type Undo } from './append.ts';
import { confined } from './confine.ts';
import { checkLocksHeld } from './lock.ts';
import { readRange, withFile } from './read.ts';
import { removeFile } from './remove.ts';
import { finishUndoably, makeFolders, stage } from './staging.ts';
import { WriteRefusal } from './write-failure.ts';

/** Does what it can ahead, notes how to undo that, and gives the step that makes the write count. */
export type Prepare = (target: string, undos: Undo[]) => () => void;

interface Step {
  readonly locate: () => string;
  readonly prepare: Prepare;
}

/** What has been done to one path so far. */
interface Progress {
  readonly path: string;
  readonly undos: Undo[];
}

function succeeds(undo: Undo): boolean {
  return attempt(() => (undo(), true)) ?? false;
}

/** Takes everything back, newest first, and gives the paths for which that failed. */
function takeBack(progress: readonly Progress[]): string[] {
  const stuck = progress.toReversed().filter(({ undos }) => undos.toReversed().map(succeeds).includes(false));
  return [...new Set(stuck.map(({ path }) => path))];
}

/**
 * Writes to several files inside one folder, all or none. Replacements are staged first and appends
 * follow, so a full disk is met before anything is replaced; the renames come last.
 */
export class Batch {
  readonly root: string;
  readonly #steps = new Map<string, Step>();
  readonly #appends = new Map<string, string>();
  readonly #included: Batch[] = [];

  constructor(root: string) {
    this.root = root;
  }

  /** Replaces a file whole. Prose keeps the encoding and line ends of the file it replaces; JSON is always UTF-8. */
  replace(path: string, content: string | Buffer, mode?: number): this {
    return this.step(path, (target, undos) => {
      makeFolders(dirname(target), undos);
      return stage(target, typeof content === 'string' ? this.#styled(path, content) : content, undos, mode);
    });
  }

  /** Adds whole lines to the end of a file, which is made if it is missing. */
  append(path: string, text: string): this {
    this.#appends.set(path, (this.#appends.get(path) ?? '') + text);
    return this;
  }

  remove(path: string): this {
    // A link is removed itself, so only its folder has to lie inside the root.
    const link = join(confined(this.root, dirname(path)), basename(path));
    this.#steps.set(path, { locate: () => link, prepare: () => () => removeFile(link) });
    return this;
  }

  /** A write of the caller's own making. A later step for the same path replaces it. */
  step(path: string, prepare: Prepare): this {
    this.#steps.set(path, { locate: () => confined(this.root, path), prepare });
    return this;
  }

  /** Commits a batch for another folder as one with this. */
  include(other: Batch): this {
    this.#included.push(other, ...other.#included);
    return this;
  }

  commit(): void {
    const progress: Progress[] = [];
    const discards: Undo[] = [];
    try {
      this.#write(progress, discards);
    } catch (error) {
      const path = progress.at(-1)?.path ?? '';
      const stuck = takeBack(progress);
      if (stuck.length > 0) {
        throw new Failure(
          `Cannot write ${path}: ${causeOf(error)}. Only these were changed, and could not be put back: ${stuck.join(', ')}. Run popcorn doctor.`,
        );
      }
      // A write that failed because its lock was taken over is told as that.
      checkLocksHeld();
      throw error instanceof UserError
        ? error
        : new WriteRefusal(path, dirname(join(this.root, path)), error);
    } finally {
      for (const discard of discards) attempt(discard);
    }
  }

  #write(progress: Progress[], discards: Undo[]): void {
    const begin = (path: string): Undo[] => {
      const undos: Undo[] = [];
      progress.push({ path, undos });
      return undos;
    };
    const batches = [this, ...this.#included];
    const steps = batches.flatMap((batch) => [...batch.#steps]);
    const appends = batches.flatMap((batch) =>
      [...batch.#appends].map(([path, text]) => ({ root: batch.root, path, text })),
    );
    checkLocksHeld();
    const prepared = steps.map(([path, { locate, prepare }]) => {
      const undos = begin(path);
      const target = locate();
      return { path, target, finish: prepare(target, undos) };
    });
    for (const { root, path, text } of appends) {
      const undos = begin(path);
      const target = confined(root, path);
      makeFolders(dirname(target), undos);
      checkLocksHeld();
      appendWhole(target, text, undos);
    }
    checkLocksHeld();
    for (const step of prepared) {
      const undos = begin(step.path);
      if (step === prepared.at(-1)) step.finish();
      else finishUndoably(step.target, step.finish, undos, discards);
    }
  }

  #styled(path: string, text: string): Buffer {
    const head =
      path.endsWith('.md') && attempt(() => withFile(this.root, path, ({ fd }) => readRange(fd, 0, KB)));
    if (!head) return Buffer.from(text);
    const style = styleOf(head);
    return encodeLike(style.bom ? `\ufeff${text}` : text, style);
  }
}
