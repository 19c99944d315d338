import { memoEach } from '../../../platform/memo.ts';
import { blocksOf, type Block, type BlocksDoc } from '../../../files/reading/blocks.ts';
import { sectionsOf } from '../../../files/reading/sections.ts';
import { escapeText, unescapeLines } from '../../../files/reading/escaping.ts';
import { isoSeconds, parseTime } from '../../../platform/time.ts';
import { agentName } from '../../names.ts';

export interface ChatMessage {
  readonly at: number | null;
  readonly from: string;
  readonly kind: string;
  readonly text: string;
  /** A cursor at or past this line has read the message. */
  readonly lastLine: number;
}

const readHead = memoEach(({ heading }: Block): Omit<ChatMessage, 'text' | 'lastLine'> | null => {
  const [time = '', ...fields] = heading.slice(0, 1000).replaceAll('**', '').split('|');
  const field = (name: string): string | undefined =>
    fields
      .map((text) => new RegExp(`^${name}\\s*[=:](.*)`, 'i').exec(text.trim())?.[1]?.trim())
      .find(Boolean);
  const from = field('from');
  return from === undefined
    ? null
    : { at: parseTime(time), from: agentName(from), kind: field('kind') ?? 'note' };
});

export const chatOf = memoEach((doc: BlocksDoc): readonly ChatMessage[] =>
  sectionsOf(blocksOf(doc), readHead).map(({ head, block, lines, lastLine }) => ({
    from: head.from,
    kind: head.kind,
    at: head.at ?? block.seenAt,
    text: unescapeLines(lines),
    lastLine,
  })),
);

/** Cursors count from a header of three lines. */
export function chatHeader(task: string): string {
  return `# Task ${task} — tactical chat\n\nTalk the task over here. Advice that must be answered goes in ADVICE.md.\n`;
}

export function chatText(at: number, from: string, kind: string, text: string): string {
  return `\n### ${isoSeconds(at)} | from=${from} | kind=${kind}\n${escapeText(text)}\n`;
}
