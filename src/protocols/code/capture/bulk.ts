import { groupBy } from '../../../platform/lists.ts';
import { CODE_LIMITS } from '../limits.ts';
import { outputFolderOf } from '../paths.ts';
import { hashOf, omittedContent, statsOf, type Content } from './content.ts';
import type { Listing } from './repository.ts';

/** How much text a snapshot may still keep. */
export class Room {
  #left: number;
  /** A build's output gets little, and none once the store is filling up. */
  #leftForBulk: number;

  constructor(bytes: number) {
    this.#left = bytes;
    this.#leftForBulk = bytes < CODE_LIMITS.snapshotBytes ? 0 : CODE_LIMITS.bulkBytes;
  }

  #take(bytes: number, isBulk: boolean): boolean {
    if (bytes > this.#left || (isBulk && bytes > this.#leftForBulk)) return false;
    this.#left -= bytes;
    if (isBulk) this.#leftForBulk -= bytes;
    return true;
  }

  fit(content: Content, isBulk: boolean): Content {
    const fits = content.omitted !== null || this.#take(content.text.length, isBulk);
    return fits ? content : omittedContent('no_room', content.hash, content.mode);
  }
}

/** Untracked folders that count as one file each, by their paths with a slash: what a build filled, and repositories. */
export function foldedFolders(folder: string, { untracked, index, nested }: Listing): Map<string, Content> {
  const folded = new Map<string, Content>();
  for (const [output, paths] of groupBy(untracked, outputFolderOf)) {
    if (output === null || paths.length <= CODE_LIMITS.outputFiles) continue;
    if ([...index.keys()].some((path) => path.startsWith(output))) continue;
    const sizes = paths.map((path) => `${path} ${statsOf(folder, path)?.size ?? ''}`);
    folded.set(output, omittedContent('build_output', hashOf(sizes.join('\0'))));
  }
  // A linked worktree has a file for its `.git`, and is another's work.
  for (const path of nested.filter((each) => statsOf(folder, `${each}/.git`)?.isDirectory())) {
    folded.set(`${path}/`, omittedContent('repository'));
  }
  return folded;
}
