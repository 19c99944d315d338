import { groupBy } from '../../platform/lists.ts';
import { memo } from '../../platform/memo.ts';
import { textAfter, type TextChange } from './change.ts';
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
  /** Its heading stands inside a code fence. Only `withFencesMarked` tells. */
  readonly isFenced?: true;
}

export interface BlocksDoc {
  readonly closed: readonly Draft[];
  /** The blocks that an append could still change. */
  readonly open: readonly Draft[];
  readonly length: number;
  /** The number of line breaks, which is what the protocols' cursors count. */
  readonly lines: number;
  readonly endsMidLine: boolean;
}

interface Draft extends Block {
  readonly body: string[];
  seenAt: number | null;
  /** For a block from which reading can start again: the text from its heading up to the next such block. */
  source: string | null;
}

const HEADING = /^\s{0,3}(#{1,6})(?:[^\S\r\n]+|(?<=##)(?![#\\]))(?=\S)/;

/** Splits `text`, which starts on line `firstLine` or, with 0, at the start of the file. */
function split(text: string, firstLine: number): { blocks: Draft[]; lines: number } {
  let current: Draft = {
    level: 0,
    heading: '',
    line: Math.max(0, firstLine - 1),
    body: [],
    seenAt: null,
    source: null,
  };
  const blocks = [current];
  const rawLines = text.split('\n');
  let start = { block: current, offset: 0 };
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
      const [level, heading] = [match[1]?.length ?? 0, piece.slice(match[0].length).trimEnd()];
      current = {
        level,
        heading,
        line: Math.max(1, firstLine) + index,
        body: [],
        seenAt: null,
        source: null,
      };
      blocks.push(current);
      if (!isFinished || pieceIndex > 0) return;
      start.block.source = text.slice(start.offset, offset);
      start = { block: current, offset };
    });
    offset += raw.length + 1;
  });
  start.block.source = text.slice(start.offset);
  return {
    blocks: firstLine === 0 ? blocks : blocks.slice(1),
    lines: Math.max(1, firstLine) + rawLines.length - 2,
  };
}

/** The blocks that a change has to read again: from the last that starts early enough to be left whole by it. */
function affected(doc: BlocksDoc, change: TextChange): { kept: readonly Draft[]; stale: readonly Draft[] } {
  if (change.op === 'append') return { kept: doc.closed, stale: doc.open };
  const all = doc.closed.concat(doc.open);
  let [first, offset] = [all.length, doc.length];
  while (change.op === 'splice' && first > 0) {
    const source = all[(first -= 1)]?.source ?? '';
    offset -= source.length;
    if (source !== '' && offset + source.indexOf('\n') < change.start) break;
  }
  const cut = change.op === 'splice' ? first : 0;
  return { kept: all.slice(0, cut), stale: all.slice(cut) };
}

const contentOf = (block: Block): string => `${block.heading}\n${block.body.join('\n').trim()}`;

/** Blocks that were there before keep their time, so that neither an append nor a rewrite makes them look new. */
function dateBlocks(blocks: readonly Draft[], stale: readonly Block[], change: TextChange): void {
  const earlier = groupBy(change.op === 'append' ? [] : stale.toReversed(), contentOf);
  blocks.forEach((block, index) => {
    const same = change.op === 'append' ? stale[index] : earlier.get(contentOf(block))?.pop();
    block.seenAt = same ? same.seenAt : change.at;
  });
}

export const blocksFormat: Format<BlocksDoc> = {
  takesSplices: true,
  read(previous, change) {
    if (previous && (change.op === 'count' || (change.op === 'append' && change.text === ''))) {
      return previous;
    }
    const { kept, stale } = previous ? affected(previous, change) : { kept: [], stale: [] };
    const before = change.op === 'write' ? '' : stale.map(({ source }) => source ?? '').join('');
    const offset = change.op === 'write' ? 0 : (previous?.length ?? 0) - before.length;
    const text = textAfter(
      before,
      change.op === 'splice' ? { ...change, start: change.start - offset, end: change.end - offset } : change,
    );
    const { blocks, lines } = split(text, stale[0]?.line ?? 0);
    if (previous) dateBlocks(blocks, stale, change);
    const firstOpen = blocks.findLastIndex(({ source }) => source !== null);
    return {
      closed: [...kept, ...blocks.slice(0, firstOpen)],
      open: blocks.slice(firstOpen),
      length: offset + text.length,
      lines,
      endsMidLine: text !== '' && !text.endsWith('\n'),
    };
  },
};

export const blocksOf = memo((doc: BlocksDoc): readonly Block[] => doc.closed.concat(doc.open));

export function splitBlocks(text: string): readonly Block[] {
  return split(text, 0).blocks;
}
