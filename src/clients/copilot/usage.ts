import { join } from 'node:path';
import { amountIn, itemsIn, textIn, valueIn } from '../../platform/json-values.ts';
import { pause, SECOND } from '../../platform/time.ts';
import { excerpt } from '../../platform/words.ts';
import { isSessionId } from '../../protocols/identity/client-sessions.ts';
import type { Mark } from '../../protocols/presence/tally.ts';
import type { UsageReader } from '../adapter.ts';
import { withMessage } from '../counting.ts';
import { lastLineIn } from '../last-line.ts';
import { copilotHome } from './home.ts';

/** Few of its events name it. */
export function transcriptPath(session: string): string {
  return isSessionId(session) ? join(copilotHome(), 'session-state', session, 'events.jsonl') : '';
}

/** Copilot writes its transcript a moment behind its events. */
const WRITTEN_WITHIN = SECOND / 2;

/** Not a subagent's. */
const OWN_MESSAGE = /^\{"type":"(assistant|user)\.message"(?!.*"(agentId|parentToolCallId)":")/;

/** Its Stop event lacks the words that ended the turn. They are in the transcript's last message. */
export function lastWordsIn(transcript: string): string {
  const deadline = Date.now() + WRITTEN_WITHIN;
  for (;;) {
    const line = lastLineIn(transcript, OWN_MESSAGE);
    const message = valueIn(line, 'data');
    const isLast =
      textIn(line, 'type') === 'assistant.message' && itemsIn(message, 'toolRequests').length === 0;
    if (isLast) return textIn(message, 'content');
    if (line === undefined || Date.now() > deadline) return '';
    pause(20);
  }
}

function afterUsage(mark: Mark, line: unknown): Mark {
  const usage = valueIn(valueIn(line, 'data'), 'usage');
  const amount = (name: string): number => amountIn(usage, name) ?? 0;
  const counted = withMessage(mark, {
    id: textIn(line, 'id') || textIn(usage, 'apiCallId'),
    input: amount('inputTokens'),
    cached: amount('cacheReadTokens'),
    output: amount('outputTokens'),
    model: textIn(usage, 'model'),
  });
  const isOwn = /^(conversation-agent)?$/.test(textIn(usage, 'interactionType'));
  return isOwn
    ? { ...counted, window: amountIn(usage, 'maxPromptTokens') ?? mark.window }
    : { ...counted, context: mark.context, model: mark.model };
}

export const copilotUsage: UsageReader = {
  ownTranscript: ({ transcript }) => transcript,
  helperTranscripts: () => [],
  wanted: /"(session\.usage_record|session\.compaction_complete|session\.error|abort)"/,
  read(mark, line) {
    switch (textIn(line, 'type')) {
      case 'session.usage_record':
        return afterUsage(mark, line);
      case 'session.compaction_complete':
        return { ...mark, context: null };
      // No hook tells of the human's Esc.
      case 'abort':
        return {
          ...mark,
          ending: { at: textIn(line, 'timestamp'), state: 'resting', reason: 'interrupted' },
        };
      // Its hook for errors also fires while it still retries, and leaves out the status.
      case 'session.error': {
        const reason = excerpt(textIn(valueIn(line, 'data'), 'message'), 300);
        return { ...mark, ending: { at: textIn(line, 'timestamp'), state: 'failed', reason } };
      }
      default:
        return mark;
    }
  },
};
