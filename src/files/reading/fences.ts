import { isPresent } from '../../platform/lists.ts';
import { memo } from '../../platform/memo.ts';
import type { Block } from './blocks.ts';

interface Fence {
  readonly marks: string;
  /** Only a fence with nothing after its marks can close another. */
  readonly isBare: boolean;
}

export const FENCE = /^\s{0,3}(`{3,}(?!.*`)|~{3,})/;

function fenceOn(line: string): Fence | null {
  const match = FENCE.exec(line.slice(0, 200));
  return match ? { marks: match[1] ?? '', isBare: line.trimEnd().length === match[0].length } : null;
}

function closes(fence: Fence, opening: Fence): boolean {
  return fence.isBare && fence.marks.startsWith(opening.marks);
}

function leftOpen(fences: readonly Fence[]): Fence | null {
  return fences.reduce<Fence | null>(
    (open, fence) => (open && closes(fence, open) ? null : (open ?? fence)),
    null,
  );
}

function fencesIn(lines: readonly string[]): Fence[] {
  return lines
    .filter((line) => line.includes('```') || line.includes('~~~'))
    .map(fenceOn)
    .filter(isPresent);
}

export function hasUnclosedFence(lines: readonly string[]): boolean {
  return leftOpen(fencesIn(lines)) !== null;
}

/** The indexes of the lines that lie within a fence which is closed again, the fences included. */
export function fencedLines(lines: readonly string[]): Set<number> {
  const fenced = new Set<number>();
  let open: { fence: Fence; index: number } | null = null;
  for (const [index, line] of lines.entries()) {
    const fence = fenceOn(line);
    if (!fence) continue;
    if (open && closes(fence, open.fence)) {
      for (let inside = open.index; inside <= index; inside += 1) fenced.add(inside);
      open = null;
    } else open ??= { fence, index };
  }
  return fenced;
}

const fencesOfBlock = memo((block: Block) => fencesIn(block.body));

/**
 * The blocks whose headings stand inside a code fence. An unclosed fence hides nothing, and a later
 * block whose own fences pair up is never taken to close it.
 */
export function fencedBlocks(blocks: readonly Block[]): Set<Block> {
  const fenced = new Set<Block>();
  let open: { fence: Fence; index: number } | null = null;
  for (const [index, block] of blocks.entries()) {
    let fences = fencesOfBlock(block);
    const [first] = fences;
    if (!first) continue;
    const closesEarlier =
      open !== null && closes(first, open.fence) && (leftOpen(fences) !== null || fences.length % 2 === 1);
    if (open && closesEarlier) {
      for (const inside of blocks.slice(open.index + 1, index + 1)) fenced.add(inside);
      fences = fences.slice(1);
    }
    const fence = leftOpen(fences);
    if (fence) open = { fence, index };
    else if (closesEarlier || first.marks[0] === open?.fence.marks[0]) open = null;
  }
  return fenced;
}

const asFenced = memo((block: Block): Block => ({ ...block, isFenced: true }));

/** The blocks, with `isFenced` set on those that are. Each is the same value for as long as that holds. */
export function withFencesMarked(blocks: readonly Block[]): readonly Block[] {
  const fenced = fencedBlocks(blocks);
  return fenced.size === 0 ? blocks : blocks.map((block) => (fenced.has(block) ? asFenced(block) : block));
}
