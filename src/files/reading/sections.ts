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

/** Groups blocks into entries. `readHead` says which headings start one, and any other heading is just text. */
export function sectionsOf<Head>(
  blocks: readonly Block[],
  readHead: (block: Block) => Head | null,
): readonly Section<Head>[] {
  const runs: { head: Head; block: Block; rest: Block[] }[] = [];
  for (const block of blocks) {
    const head = block.level === 0 ? null : readHead(block);
    if (head === null) runs.at(-1)?.rest.push(block);
    else runs.push({ head, block, rest: [] });
  }
  return runs.map(({ head, block, rest }) => ({
    head,
    block,
    lines: rest.length === 0 ? block.body : block.body.concat(rest.flatMap(blockLines)),
    lastLine: lastLineOf(rest.at(-1) ?? block),
  }));
}

/** A heading without the emphasis and code marks that people put in it. Very long ones are cut. */
export function plainHeading(heading: string): string {
  const start = heading.slice(0, 1000);
  // Unicode classes take milliseconds to compile, and only underscores need them.
  const marks = start.includes('_') ? /[*`]|(?<![\p{L}\p{N}])_+|_+(?![\p{L}\p{N}_])/gu : /[*`]/g;
  return start.replace(marks, '').trim();
}
