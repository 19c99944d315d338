import { unlinkSync } from 'node:fs';
import { errorCode } from '../platform/errors.ts';

/** Removes a file or a link, if it is there. `rmSync` would do, and costs every hook a millisecond to load. */
export function removeFile(path: string): void {
  try {
    unlinkSync(path);
  } catch (error) {
    if (errorCode(error) !== 'ENOENT') throw error;
  }
}
