import { groupBy } from '../../../platform/lists.ts';
import { memo } from '../../../platform/memo.ts';
import { blocksOf, type Block, type BlocksDoc } from '../../../files/reading/blocks.ts';
import { sectionsOf } from '../../../files/reading/sections.ts';
import { escapeText, unescapeLines } from '../../../files/reading/escaping.ts';
import { isoSeconds, parseTime } from '../../../platform/time.ts';
import { agentKey, agentName } from '../../names.ts';

export interface ChatMessage {
  readonly at: number | null;
  readonly from: string;
  readonly kind: string;
  readonly text: string;
  /** A cursor at or past this line has read the message. */
  readonly lastLine: number;
}

type Head = Pick<ChatMessage, 'at' | 'from' | 'kind'>;

const FROM = /\|\s*from\s*[=:]\s*([^|\s][^|]*)/i;
const KIND = /\|\s*kind\s*[=:]\s*([^|\s][^|]*)/i;

const readHead = memo(({ heading }: Block): Head | null => {
  const plain = heading.slice(0, 1000).replaceAll('**', '');
  const from = FROM.exec(plain)?.[1];
  if (from === undefined) return null;
  const at = parseTime(plain.slice(0, plain.indexOf('|')));
  return { at, from: agentName(from), kind: KIND.exec(plain)?.[1]?.trim() ?? 'note' };
});

export const chatOf = memo((doc: BlocksDoc): readonly ChatMessage[] =>
  sectionsOf(blocksOf(doc), readHead).map(({ head, block, lines, lastLine }) => ({
    from: head.from,
    kind: head.kind,
    at: head.at ?? block.seenAt,
    text: unescapeLines(lines),
    lastLine,
  })),
);

/** By `agentKey`. */
export const messagesByAuthor = memo((messages: readonly ChatMessage[]) =>
  groupBy(messages, ({ from }) => agentKey(from)),
);

/** How many of the messages a cursor has not passed. */
export function countPast(messages: readonly ChatMessage[], cursor: number): number {
  let low = 0;
  let high = messages.length;
  while (low < high) {
    const middle = (low + high) >> 1;
    if ((messages[middle]?.lastLine ?? Infinity) > cursor) high = middle;
    else low = middle + 1;
  }
  return messages.length - low;
}

/** Cursors count from a header of three lines. */
export function chatHeader(task: string): string {
  return `# Task ${task} — tactical chat\n\nTalk the task over here. Advice that must be answered goes in ADVICE.md.\n`;
}

export function chatText(at: number, from: string, kind: string, text: string): string {
  return `\n### ${isoSeconds(at)} | from=${from} | kind=${kind}\n${escapeText(text)}\n`;
}
