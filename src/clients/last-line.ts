import { basename, dirname } from 'node:path';
import { readRange, withFile, type OpenFile } from '../files/read.ts';
import { attempt } from '../platform/errors.ts';
import { MB } from '../platform/limits.ts';

/** The last line of a transcript that matches, parsed. Undefined when its end has none. */
export function lastLineIn(transcript: string, wanted: RegExp): unknown {
  const tailOf = ({ fd, stats }: OpenFile): string =>
    readRange(fd, Math.max(0, stats.size - MB), stats.size).toString();
  return attempt((): unknown => {
    const lines = withFile(dirname(transcript), basename(transcript), tailOf)?.split('\n');
    return JSON.parse(lines?.findLast((line) => wanted.test(line)) ?? '');
  });
}
