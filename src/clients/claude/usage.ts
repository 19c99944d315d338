import { namesIn } from '../../files/read.ts';
import type { Mark } from '../../protocols/presence/tally.ts';
import { amountIn, itemsIn, textIn, valueIn } from '../../platform/json-values.ts';
import { excerpt } from '../../platform/words.ts';
import type { UsageReader } from '../adapter.ts';
import { withMessage, type Spent } from '../counting.ts';
import { ownStatus } from './status.ts';

const amount = (usage: unknown, name: string): number => amountIn(usage, `${name}_tokens`) ?? 0;

function inputOf(usage: unknown): number {
  return amount(usage, 'input') + amount(usage, 'cache_creation_input') + amount(usage, 'cache_read_input');
}

/** Each block of a message has a line, and each line repeats the message's usage so far. */
function spentOn(message: unknown): Spent | null {
  const id = textIn(message, 'id');
  const usage = valueIn(message, 'usage');
  if (id === '' || amountIn(usage, 'input_tokens') === null || amountIn(usage, 'output_tokens') === null) {
    return null;
  }
  // A message that consults the advisor is several requests, and its own sums leave the advisor's out.
  const iterations = itemsIn(usage, 'iterations');
  const requests = iterations.length > 1 ? iterations : [usage];
  const sum = (of: (request: unknown) => number): number =>
    Math.max(
      of(usage),
      requests.reduce<number>((total, request) => total + of(request), 0),
    );
  return {
    id,
    input: sum(inputOf),
    cached: sum((request) => amount(request, 'cache_read_input')),
    output: sum((request) => amount(request, 'output')),
    context: inputOf(requests.findLast((request) => textIn(request, 'type') === 'message') ?? usage),
    model: textIn(message, 'model'),
  };
}

function afterMessage(mark: Mark, line: unknown, origin: () => Buffer): Mark {
  const spent = spentOn(valueIn(line, 'message'));
  if (spent === null) return mark;
  // A fork begins with its parent's messages, which fill its context and have been paid for.
  const isCopy =
    valueIn(line, 'forkedFrom') !== undefined || (!mark.tokens && origin().includes(`"${spent.id}"`));
  return isCopy ? { ...mark, context: spent.context ?? null } : withMessage(mark, spent);
}

function read(mark: Mark, line: unknown, origin: () => Buffer): Mark {
  const type = textIn(line, 'type');
  const message = valueIn(line, 'message');
  const at = textIn(line, 'timestamp');
  const said = textIn(itemsIn(message, 'content')[0], 'text');
  if (valueIn(line, 'isApiErrorMessage') === true) {
    return { ...mark, ending: { at, state: 'failed', reason: excerpt(said, 300) } };
  }
  if (type === 'user' && said.startsWith('[Request interrupted by user')) {
    return { ...mark, ending: { at, state: 'resting', reason: 'interrupted' } };
  }
  if (textIn(line, 'subtype') === 'compact_boundary') return { ...mark, context: null };
  return type === 'assistant' ? afterMessage(mark, line, origin) : mark;
}

const subagentFolder = (transcript: string): string => `${transcript.replace(/\.jsonl$/, '')}/subagents`;

export const claudeUsage: UsageReader = {
  ownTranscript: ({ transcript, subagent }) =>
    transcript && subagent ? `${subagentFolder(transcript)}/agent-${subagent}.jsonl` : transcript,
  helperTranscripts({ transcript, subagent: own }) {
    if (transcript === null || own !== null) return [];
    const folder = subagentFolder(transcript);
    return namesIn(folder, '.').flatMap((name) => {
      const subagent = /^agent-(.+)\.jsonl$/.exec(name)?.[1];
      return subagent ? { subagent, path: `${folder}/${name}` } : [];
    });
  },
  wanted: /"usage"|\[Request interrupted by user|"compact_boundary"/,
  read,
  ownStatus,
};
