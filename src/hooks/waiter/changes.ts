import { dirname } from 'node:path';
import { watchTree } from '../../files/following/watcher.ts';
import { delay } from '../../platform/time.ts';

/** One write of ours is several changes on disk, and one step of the team is often two writes. */
const SETTLES = 50;

/** Sleeps until something changes in a few folders. One that cannot be watched is noticed at the time limit. */
export class FolderChanges {
  readonly #root: string;
  #watched: { readonly folders: string; readonly stop: () => void } | null = null;
  #hasChanged = false;
  #onChange: (() => void) | null = null;

  constructor(root: string) {
    this.#root = root;
  }

  #watch(folders: readonly string[]): void {
    this.close();
    const notice = (): void => {
      this.#hasChanged = true;
      this.#onChange?.();
    };
    const stop = watchTree({
      root: this.#root,
      wants: (path) => folders.some((folder) => `${folder}/`.startsWith(`${path}/`)),
      onPath: (path) => folders.includes(dirname(path)) && notice(),
      // What changed before the watch began has not been seen.
      onReady: notice,
      onUnusable: () => undefined,
    });
    this.#watched = { folders: folders.join('\n'), stop };
  }

  async next(folders: readonly string[], timeLimit: number): Promise<void> {
    if (this.#watched?.folders !== folders.join('\n')) this.#watch(folders);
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
    this.#watched?.stop();
  }
}
