import { groupBy } from '../lists.ts';
import { memoEach } from '../memo.ts';
import { emptyTrail, extended, itemsOf, type Trail } from '../trail.ts';
import type { Format } from './kind.ts';

/** A Markdown heading and the lines under it. Every protocol's entries are made of these. */
export interface Block {
  /** The number of `#` signs; 0 for the lines before the first heading. */
  readonly level: number;
  readonly heading: string;
  /** The heading's line, counted from 1. The body starts on the next. */
  readonly line: number;
  /** Without line ends or trailing spaces. */
  readonly body: readonly string[];
  /** When it appeared, if that happened while the file was followed. */
  readonly seenAt: number | null;
}

export interface BlocksDoc {
  readonly closed: Trail<Block>;
  /** The blocks that an append could still change, made from `openText`. */
  readonly open: readonly Block[];
  readonly openText: string;
  readonly openLine: number;
  /** The number of line breaks, which is what the protocols' cursors count. */
  readonly lines: number;
}

const HEADING = /^\s{0,3}(#{1,6})(?:[ \t]+|(?<=##)(?![#\\]))(?=\S)/;

interface Draft extends Block {
  readonly body: string[];
  seenAt: number | null;
}

/** Splits `text`, which starts on line `firstLine`. Only the last finished heading and what follows stay open. */
function split(
  text: string,
  firstLine: number,
): { blocks: Draft[]; closedCount: number; openOffset: number; openLine: number; lines: number } {
  let current: Draft = { level: 0, heading: '', line: firstLine - 1, body: [], seenAt: null };
  const blocks = firstLine === 1 ? [current] : [];
  const cut = { closedCount: 0, openOffset: 0, openLine: firstLine };
  const rawLines = text.split('\n');
  let offset = 0;
  rawLines.forEach((raw, index) => {
    const isFinished = index < rawLines.length - 1;
    const trimmed = raw.trimEnd();
    // A lone carriage return also ends a line, though cursors do not count it.
    (trimmed.includes('\r') ? trimmed.split('\r') : [trimmed]).forEach((piece, pieceIndex) => {
      const match = piece.includes('#') ? HEADING.exec(piece) : null;
      if (!match) {
        if (isFinished || piece !== '') current.body.push(piece.trimEnd());
        return;
      }
      const line = firstLine + index;
      if (isFinished && pieceIndex === 0 && line > 1) {
        Object.assign(cut, { closedCount: blocks.length, openOffset: offset, openLine: line });
      }
      current = {
        level: match[1]?.length ?? 0,
        heading: piece.slice(match[0].length).trimEnd(),
        line,
        body: [],
        seenAt: null,
      };
      blocks.push(current);
    });
    offset += raw.length + 1;
  });
  return { blocks, ...cut, lines: firstLine + rawLines.length - 2 };
}

const contentOf = (block: Block): string => `${block.heading}\n${block.body.join('\n').trim()}`;

export const blocksFormat: Format<BlocksDoc> = {
  read(previous, change) {
    if (previous && (change.op === 'count' || (change.op === 'append' && change.text === ''))) {
      return previous;
    }
    const base = change.op === 'append' ? previous : null;
    const text = (base?.openText ?? '') + (change.op === 'count' ? '' : change.text);
    const { blocks, closedCount, openOffset, openLine, lines } = split(text, base?.openLine ?? 1);
    if (base) {
      blocks.forEach((block, index) => {
        const earlier = base.open[index];
        block.seenAt = earlier ? earlier.seenAt : change.at;
      });
    } else if (previous) {
      // A rewrite must not make old entries look new.
      const earlier = groupBy(blocksOf(previous).toReversed(), contentOf);
      for (const block of blocks) {
        const same = earlier.get(contentOf(block))?.pop();
        block.seenAt = same ? same.seenAt : change.at;
      }
    }
    return {
      closed: extended(base?.closed ?? emptyTrail(), blocks.slice(0, closedCount)),
      open: blocks.slice(closedCount),
      openText: text.slice(openOffset),
      openLine,
      lines,
    };
  },
};

export const blocksOf = memoEach((doc: BlocksDoc): readonly Block[] => [...itemsOf(doc.closed), ...doc.open]);

export function splitBlocks(text: string): readonly Block[] {
  return split(text, 1).blocks;
}

/** The block's lines as they stood in the file, for one whose heading turns out to be part of another's text. */
export function blockLines({ level, heading, body }: Block): readonly string[] {
  return level === 0 ? body : [`${'#'.repeat(level)} ${heading}`, ...body];
}

/** The last line of the block that holds any text. */
export function lastLineOf({ line, body }: Block): number {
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
  return heading
    .slice(0, 1000)
    .replace(/[*`]|(?<![\p{L}\p{N}])_+|_+(?![\p{L}\p{N}_])/gu, '')
    .trim();
}
