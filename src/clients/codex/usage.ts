import { splitAfter, type Mark } from '../../protocols/presence/tally.ts';
import { amountIn, textIn, valueIn } from '../../platform/json-values.ts';
import { parseTime, SECOND } from '../../platform/time.ts';
import { excerpt } from '../../platform/words.ts';
import type { UsageReader } from '../adapter.ts';

/** Cached and reasoning tokens are already among these two. */
function tokensIn(usage: unknown): number | null {
  const input = amountIn(usage, 'input_tokens');
  const output = amountIn(usage, 'output_tokens');
  return input === null || output === null ? amountIn(usage, 'total_tokens') : input + output;
}

/** A fork's copy of its parent's lines is written at once, and no model answers as soon as this. */
const COPY_TAKES = SECOND;

/** The total is cumulative and is repeated. One that has fallen was started again. */
function afterCount(mark: Mark, info: unknown, at: number): Mark {
  const usage = valueIn(info, 'total_token_usage');
  const total = tokensIn(usage);
  if (total === null) return mark;
  const counted = {
    ...mark,
    total,
    totalSplit: {
      cached: amountIn(usage, 'cached_input_tokens') ?? 0,
      output: amountIn(usage, 'output_tokens') ?? 0,
    },
    context: tokensIn(valueIn(info, 'last_token_usage')),
    window: amountIn(info, 'model_context_window'),
  };
  if (mark.copiedAt !== undefined && at < mark.copiedAt + COPY_TAKES) {
    return { ...counted, copiedAt: Math.max(at, mark.copiedAt) };
  }
  const before = total < (mark.total ?? 0) ? undefined : mark;
  return {
    ...counted,
    copiedAt: undefined,
    tokens: (mark.tokens ?? 0) + total - (before?.total ?? 0),
    split: splitAfter(mark.split, before?.totalSplit, counted.totalSplit),
  };
}

function read(mark: Mark, line: unknown): Mark {
  const payload = valueIn(line, 'payload');
  const at = textIn(line, 'timestamp');
  if (textIn(payload, 'forked_from_id') !== '' && mark.total === undefined) {
    return { ...mark, copiedAt: mark.copiedAt ?? parseTime(at) ?? undefined };
  }
  if (textIn(line, 'type') !== 'event_msg') return mark;
  switch (textIn(payload, 'type')) {
    case 'token_count':
      return afterCount(mark, valueIn(payload, 'info'), parseTime(at) ?? Infinity);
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
  wanted: /"(token_count|turn_aborted|task_complete|forked_from_id)"/,
  read,
};
