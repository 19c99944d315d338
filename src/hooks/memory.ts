import * as z from 'zod/mini';
import { attempt } from '../platform/errors.ts';
import { ownBatch } from '../files/own-folder.ts';
import { readText } from '../files/read.ts';
import { CONSOLE_FOLDER } from '../platform/project.ts';
import { jsonLine, parseJson } from '../platform/validate.ts';

/** What the hook remembers from one event to the next, as one small file for each key. */
export class Memory<Shape extends z.core.$ZodLooseShape> {
  readonly #folder: string;
  readonly #schema: z.ZodMiniObject<Shape>;

  constructor(name: string, shape: Shape) {
    this.#folder = `${CONSOLE_FOLDER}/hooks/${name}`;
    this.#schema = z.object(shape);
  }

  #path(key: string): string {
    return `${this.#folder}/${key
      .slice(0, 100)
      .replace(/[^\w-]/g, (char) => `%${char.charCodeAt(0).toString(16)}`)
      .slice(0, 200)}.json`;
  }

  read(root: string, key: string): z.infer<z.ZodMiniObject<Shape>> | null {
    const text = attempt(() => readText(root, this.#path(key)));
    return text ? parseJson(text, this.#schema).value : null;
  }

  write(root: string, key: string, value: z.infer<z.ZodMiniObject<Shape>>): void {
    ownBatch(root)
      .replace(this.#path(key), jsonLine({ version: 1, ...value }))
      .commit();
  }
}
