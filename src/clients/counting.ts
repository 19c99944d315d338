import { splitAfter, type Mark, type Split } from '../protocols/presence/tally.ts';

// What adapters count tokens with.

/** A message's lines lie close together, so only the last few need remembering. */
const MESSAGES_KEPT = 32;
/** Where a client compacts a context, as a share of its window. The request for a handoff comes just before. */
const COMPACTS_AT = 0.835;

/** What one answer of the model's has cost. */
export interface Spent extends Split {
  readonly id: string;
  /** All input, with what is `cached`. */
  readonly input: number;
  /** The size of its last request, where it took several. */
  readonly context?: number;
  readonly model: string;
}

/** A transcript may repeat a message as it grows, and it counts once, at its largest. */
export function withMessage(mark: Mark, { id, input, cached, output, context = input, model }: Spent): Mark {
  const counted = mark.messages.find((each) => each.id === id);
  const tokens = input + output;
  if (tokens <= (counted?.tokens ?? 0)) return mark;
  const split = { cached, output };
  return {
    ...mark,
    tokens: (mark.tokens ?? 0) + tokens - (counted?.tokens ?? 0),
    split: splitAfter(mark.split, counted?.split, split),
    context,
    model: model || mark.model,
    messages: [...mark.messages.filter((each) => each !== counted), { id, tokens, split }].slice(
      -MESSAGES_KEPT,
    ),
  };
}

/** The window to measure a context against, when the user has it compacted at `tokens`. */
export function windowCompactedAt(tokens: number): number {
  return Math.round(tokens / COMPACTS_AT);
}
