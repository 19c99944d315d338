import * as z from 'zod/mini';
import { ownBatch } from '../files/own-folder.ts';
import { readRecord } from '../files/small-record.ts';
import { jsonLine } from '../platform/validate.ts';
import type { Place } from '../files/reading/load.ts';
import { agentsFolder } from '../files/home.ts';

/** What the hook remembers from one event to the next, as one small file for each key. */
export class Memory<Shape extends z.core.$ZodLooseShape> {
  readonly #folder: string;
  readonly #schema: z.ZodMiniObject<Shape>;

  constructor(name: string, shape: Shape) {
    this.#folder = `hooks/${name}`;
    this.#schema = z.object(shape);
  }

  #path(place: Place, key: string): string {
    return `${agentsFolder(place)}/${this.#folder}/${key
      .slice(0, 100)
      .replace(/[^\w-]/g, (char) => `%${char.charCodeAt(0).toString(16)}`)
      .slice(0, 200)}.json`;
  }

  read(place: Place, key: string): z.infer<z.ZodMiniObject<Shape>> | null {
    return readRecord(place.root, this.#path(place, key), this.#schema);
  }

  write(place: Place, key: string, value: z.infer<z.ZodMiniObject<Shape>>): void {
    ownBatch(place.root)
      .replace(this.#path(place, key), jsonLine({ version: 1, ...value }))
      .commit();
  }
}
