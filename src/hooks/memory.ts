import * as z from 'zod/mini';
import { ownBatch } from '../files/own-folder.ts';
import { readRecord } from '../files/small-record.ts';
import { CONSOLE_FOLDER } from '../platform/project.ts';
import { jsonLine } from '../platform/validate.ts';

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
    return readRecord(root, this.#path(key), this.#schema);
  }

  write(root: string, key: string, value: z.infer<z.ZodMiniObject<Shape>>): void {
    ownBatch(root)
      .replace(this.#path(key), jsonLine({ version: 1, ...value }))
      .commit();
  }
}
