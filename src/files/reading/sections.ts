import { memoGrowing, memoMapped } from '../../platform/memo-growing.ts';
import type { Block } from './blocks.ts';

/** The block's lines as they stood in the file, for one whose heading turns out to be part of another's text. */
function blockLines({ level, heading, body }: Block): readonly string[] {
  return level === 0 ? body : [`${'#'.repeat(level)} ${heading}`, ...body];
}

/** The last line of the block that holds any text. */
function lastLineOf({ line, body }: Block): number {
  return line + body.findLastIndex((text) => text !== '') + 1;
}

export interface Section<Head> {
  readonly head: Head;
  readonly block: Block;
  /** The body, with every block that follows it and starts no section. */
  readonly lines: readonly string[];
  readonly lastLine: number;
}

/** A block that starts an entry, or the file, and the blocks after it that start none. */
export type Run = readonly [Block, ...Block[]];

function withBlocks(
  runs: readonly Run[],
  blocks: readonly Block[],
  startsRun: (block: Block) => boolean,
): Run[] {
  const grown = runs.slice();
  let current: [Block, ...Block[]] | undefined;
  for (const block of blocks) {
    const last = grown.at(-1);
    if (last === undefined || startsRun(block)) {
      current = [block];
      grown.push(current);
    } else if (current) current.push(block);
    else {
      // The run that was given stays as it is.
      current = [...last, block];
      grown[grown.length - 1] = current;
    }
  }
  return grown;
}

/** Groups a growing file's blocks into runs. Those before the change stay the same values. */
export function memoRuns(startsRun: (block: Block) => boolean): (blocks: readonly Block[]) => readonly Run[] {
  return memoGrowing<Block, readonly Run[]>([], (runs, added) => withBlocks(runs, added, startsRun));
}

/** Says which headings start an entry. Any other heading is just text. */
type HeadReader<Head> = (block: Block) => Head | null;

function sectionOf<Head>(run: Run, readHead: HeadReader<Head>): Section<Head> | null {
  const block = run[0];
  const head = block.level === 0 ? null : readHead(block);
  if (head === null) return null;
  const lines = run.length === 1 ? block.body : block.body.concat(run.slice(1).flatMap(blockLines));
  return { head, block, lines, lastLine: lastLineOf(run.at(-1) ?? block) };
}

/** Groups a growing file's blocks into entries. Those before the change stay the same values. */
export function memoSections<Head>(
  readHead: HeadReader<Head>,
): (blocks: readonly Block[]) => readonly Section<Head>[] {
  const runsOf = memoRuns((block) => readHead(block) !== null);
  const sectionsIn = memoMapped((run: Run) => sectionOf(run, readHead));
  return (blocks) => sectionsIn(runsOf(blocks));
}

/** The same for one look at some blocks. */
export function sectionsOf<Head>(
  blocks: readonly Block[],
  readHead: HeadReader<Head>,
): readonly Section<Head>[] {
  return memoSections(readHead)(blocks);
}

/** A heading without the emphasis and code marks that people put in it. Very long ones are cut. */
export function plainHeading(heading: string): string {
  const start = heading.slice(0, 1000);
  // Unicode classes take milliseconds to compile, and only underscores need them.
  const marks = start.includes('_') ? /[*`]|(?<![\p{L}\p{N}])_+|_+(?![\p{L}\p{N}_])/gu : /[*`]/g;
  return start.replace(marks, '').trim();
}
