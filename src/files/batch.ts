import { chmodSync, lstatSync, mkdirSync, renameSync, rmdirSync, rmSync, writeFileSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { attempt, causeOf, Refusal, UserError } from '../platform/errors.ts';
import { KB } from '../platform/limits.ts';
import { isInside } from '../platform/project.ts';
import { appendWhole, type Undo } from './append.ts';
import { confined } from './confine.ts';
import { encodeLike, styleOf } from '../platform/encoding.ts';
import { readRange, withFile } from './read.ts';

/** The ending of a file that is about to be renamed into place. One left by a killed process is litter. */
export const STAGED_ENDING = '.px-tmp';

function stagedPath(target: string): string {
  return join(dirname(target), `.${basename(target).slice(0, 100)}.${process.pid}${STAGED_ENDING}`);
}

/** Does the part of a write that can fail, notes how to undo it, and gives the part that cannot. */
export type Prepare = (target: string, undos: Undo[]) => () => void;

function makeFolders(folder: string, undos: Undo[]): void {
  const first = mkdirSync(folder, { recursive: true });
  if (first === undefined) return;
  undos.push(() => {
    for (let made = folder; isInside(first, made); made = dirname(made)) rmdirSync(made);
  });
}

/** Writes `content` beside `target`, and gives the step that renames it into place. */
export function stage(target: string, content: Buffer, undos: Undo[], mode?: number): () => void {
  const old = lstatSync(target, { throwIfNoEntry: false });
  if (old && !old.isFile()) throw new Error('it is not a regular file');
  const staged = stagedPath(target);
  if (lstatSync(staged, { throwIfNoEntry: false })) rmSync(staged);
  undos.push(() => rmSync(staged, { force: true }));
  writeFileSync(staged, content, { flag: 'wx' });
  const wanted = mode ?? old?.mode;
  if (wanted !== undefined) chmodSync(staged, wanted);
  return () => renameSync(staged, target);
}

/**
 * Writes to several files inside one folder, all or none. Replacements are staged first and appends
 * follow, so a full disk is met while everything can still be undone; the renames come last.
 */
export class Batch {
  readonly root: string;
  readonly #steps = new Map<string, Prepare>();
  readonly #appends = new Map<string, string>();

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
    const target = join(confined(this.root, dirname(path)), basename(path));
    this.#steps.set(path, () => () => rmSync(target, { force: true }));
    return this;
  }

  /** A write of the caller's own making. A later step for the same path replaces it. */
  step(path: string, prepare: Prepare): this {
    this.#steps.set(path, (_, undos) => prepare(confined(this.root, path), undos));
    return this;
  }

  commit(): void {
    const undos: Undo[] = [];
    let current = '';
    try {
      const finishes = [...this.#steps].map(([path, prepare]) => prepare((current = path), undos));
      for (const [path, text] of this.#appends) {
        const target = confined(this.root, (current = path));
        makeFolders(dirname(target), undos);
        undos.push(appendWhole(target, text));
      }
      for (const finish of finishes) finish();
    } catch (error) {
      for (const undo of undos.reverse()) attempt(undo);
      if (error instanceof UserError) throw error;
      throw new Refusal(`Cannot write ${current}: ${causeOf(error)}. Nothing was changed.`);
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
