import type { Mark } from '../../protocols/presence/tally.ts';
import { amountIn, textIn, valueIn } from '../../platform/json-values.ts';
import { excerpt } from '../../platform/words.ts';
import type { UsageReader } from '../adapter.ts';

/** Cached and reasoning tokens are already among these two. */
function tokensIn(usage: unknown): number | null {
  const input = amountIn(usage, 'input_tokens');
  const output = amountIn(usage, 'output_tokens');
  return input === null || output === null ? amountIn(usage, 'total_tokens') : input + output;
}

/** The total is cumulative and is repeated. One that has fallen was started again. */
function afterCount(mark: Mark, info: unknown): Mark {
  const total = tokensIn(valueIn(info, 'total_token_usage'));
  if (total === null) return mark;
  const before = mark.total ?? 0;
  return {
    ...mark,
    total,
    tokens: (mark.tokens ?? 0) + (total < before ? total : total - before),
    context: tokensIn(valueIn(info, 'last_token_usage')),
    window: amountIn(info, 'model_context_window'),
  };
}

function read(mark: Mark, line: unknown): Mark {
  if (textIn(line, 'type') !== 'event_msg') return mark;
  const payload = valueIn(line, 'payload');
  const at = textIn(line, 'timestamp');
  switch (textIn(payload, 'type')) {
    case 'token_count':
      return afterCount(mark, valueIn(payload, 'info'));
    case 'turn_aborted':
      return { ...mark, ending: { at, state: 'resting', reason: 'interrupted' } };
    case 'task_complete': {
      // No hook event tells of a turn that ended on an error.
      const reason = excerpt(textIn(valueIn(payload, 'error'), 'message'), 300);
      return reason === '' ? mark : { ...mark, ending: { at, state: 'failed', reason } };
    }
    default:
      return mark;
  }
}

export const codexUsage: UsageReader = {
  // Some events of a subagent name its parent's transcript.
  ownTranscript: ({ transcript, subagent }) => (transcript?.includes(subagent ?? '') ? transcript : null),
  helperTranscripts: () => [],
  wanted: /"(token_count|turn_aborted|task_complete)"/,
  read,
};
