import { watch, type FSWatcher } from 'node:fs';
import { join } from 'node:path';
import { attempt } from '../../platform/errors.ts';
import { delay } from '../../platform/time.ts';

/** One write of ours is several changes on disk, and one step of the team is often two writes. */
const SETTLES = 50;

/** Sleeps until something changes in a few folders. One that cannot be watched is noticed at the time limit. */
export class FolderChanges {
  readonly #root: string;
  readonly #watchers = new Map<string, FSWatcher>();
  #hasChanged = false;
  #onChange: (() => void) | null = null;

  constructor(root: string) {
    this.#root = root;
  }

  #watch(folder: string): void {
    const watcher = attempt(() =>
      watch(join(this.#root, folder), () => {
        this.#hasChanged = true;
        this.#onChange?.();
      }),
    );
    if (!watcher) return;
    watcher.on('error', () => this.#watchers.delete(folder));
    this.#watchers.set(folder, watcher);
    // What changed before the watch began has not been seen.
    this.#hasChanged = true;
  }

  async next(folders: readonly string[], timeLimit: number): Promise<void> {
    for (const folder of folders) if (!this.#watchers.has(folder)) this.#watch(folder);
    if (!this.#hasChanged) {
      await new Promise<void>((resolve) => {
        const timer = setTimeout(resolve, timeLimit);
        this.#onChange = () => {
          clearTimeout(timer);
          resolve();
        };
      });
    }
    await delay(SETTLES);
    this.#hasChanged = false;
  }

  close(): void {
    for (const watcher of this.#watchers.values()) watcher.close();
  }
}
