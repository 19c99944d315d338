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

/** Groups blocks into entries. `readHead` says which headings start one; any other heading is just text. */
export function sectionsOf<Head>(
  blocks: readonly Block[],
  readHead: (block: Block) => Head | null,
): Section<Head>[] {
  const sections: { head: Head; block: Block; lines: string[]; lastLine: number }[] = [];
  for (const block of blocks) {
    const head = block.level === 0 ? null : readHead(block);
    const current = sections.at(-1);
    if (head !== null) {
      sections.push({ head, block, lines: [...block.body], lastLine: lastLineOf(block) });
    } else if (current) {
      for (const line of blockLines(block)) current.lines.push(line);
      current.lastLine = lastLineOf(block);
    }
  }
  return sections;
}

/** A heading without the emphasis and code marks that people put in it. Very long ones are cut. */
export function plainHeading(heading: string): string {
  const start = heading.slice(0, 1000);
  // Unicode classes take milliseconds to compile, and only underscores need them.
  const marks = start.includes('_') ? /[*`]|(?<![\p{L}\p{N}])_+|_+(?![\p{L}\p{N}_])/gu : /[*`]/g;
  return start.replace(marks, '').trim();
}
