import { namesIn } from '../../files/read.ts';
import type { Mark } from '../../protocols/presence/tally.ts';
import { amountIn, itemsIn, textIn, valueIn } from '../../platform/json-values.ts';
import { excerpt } from '../../platform/words.ts';
import type { UsageReader } from '../adapter.ts';
import { ownStatus } from './status.ts';

/** A message's lines lie close together, so only the last few need remembering. */
const MESSAGES_KEPT = 32;

/** Each block of a message has a line, and each line repeats the message's usage so far. */
function afterMessage(mark: Mark, message: unknown): Mark {
  const id = textIn(message, 'id');
  const usage = valueIn(message, 'usage');
  const input = amountIn(usage, 'input_tokens');
  const output = amountIn(usage, 'output_tokens');
  if (id === '' || input === null || output === null) return mark;
  const written = amountIn(usage, 'cache_creation_input_tokens') ?? 0;
  const context = input + written + (amountIn(usage, 'cache_read_input_tokens') ?? 0);
  const counted = mark.messages.find((each) => each.id === id)?.tokens ?? 0;
  if (context + output <= counted) return mark;
  const others = mark.messages.filter((each) => each.id !== id);
  return {
    ...mark,
    tokens: (mark.tokens ?? 0) + context + output - counted,
    context,
    model: textIn(message, 'model') || mark.model,
    messages: [...others, { id, tokens: context + output }].slice(-MESSAGES_KEPT),
  };
}

function read(mark: Mark, line: unknown): Mark {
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
  return type === 'assistant' ? afterMessage(mark, message) : mark;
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
