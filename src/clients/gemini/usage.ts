import { renameSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { namesIn, readRange, withFile } from '../../files/read.ts';
import { attempt } from '../../platform/errors.ts';
import { amountIn, textIn, valueIn } from '../../platform/json-values.ts';
import { excerpt } from '../../platform/words.ts';
import type { ClientSession } from '../../protocols/identity/client-sessions.ts';
import type { Mark } from '../../protocols/presence/tally.ts';
import type { Transcribed, UsageReader } from '../adapter.ts';
import { withMessage } from '../counting.ts';
import { lastLineIn } from '../last-line.ts';

const KEPT = '-kept.jsonl';

/** Once it has restarted itself, as it does when a folder is trusted, its events may carry an ID of no conversation. */
export function trueSession({ session, transcript }: { session: string; transcript: string }): string {
  if (transcript === '' || basename(transcript).includes(session.slice(0, 8))) return session;
  const start = attempt(() => withFile('/', transcript, ({ fd }) => readRange(fd, 0, 200).toString()));
  return /^\{"sessionId":"([\w-]+)"/.exec(start ?? '')?.[1] ?? session;
}

/** Resuming makes a second file, a stub, which its start names. The conversation goes on in the first. */
function ownTranscript({ transcript, session }: Transcribed): string | null {
  if (transcript === null) return null;
  const folder = dirname(transcript);
  const names = namesIn(folder, '.').filter((name) => name.includes(`-${session.slice(0, 8)}`));
  const name = names.find((each) => each.endsWith(KEPT)) ?? names.find((each) => each.endsWith('.jsonl'));
  return name === undefined ? transcript : join(folder, name);
}

/**
 * The next Gemini to start deletes that stub, with every file whose name ends as the stub's does. It
 * resumes by the ID inside a file, so under another name the conversation is safe.
 */
export function keepFromCleanup({ sessionId, transcriptPath }: ClientSession): void {
  const path = ownTranscript({ session: sessionId, subagent: null, transcript: transcriptPath });
  // Agents can write the record that names it.
  if (path === null || path.endsWith(KEPT) || !/\/chats\/session-[^/]+\.jsonl$/.test(path)) return;
  attempt(() => renameSync(path, path.replace(/\.jsonl$/, KEPT)));
}

/** As in `[API Error: {"error":{"code":401,"message":"…"}}]`. */
function errorText(said: string): string {
  const [, code, message] = /"code":\s*(\d+),\s*"message":\s*"((?:[^"\\]|\\.)*)"/.exec(said) ?? [];
  return excerpt(code === undefined ? said : `${code} ${message ?? ''}`, 300);
}

/** Its hook reports a turn that failed like any other, after the error has been written down. */
export function lastErrorIn(conversation: Transcribed): string | null {
  const line = lastLineIn(ownTranscript(conversation) ?? '', /^\{"id":.{0,100}"type":"(error|user|gemini)"/);
  return textIn(line, 'type') === 'error' ? errorText(textIn(line, 'content')) : null;
}

function read(mark: Mark, line: unknown): Mark {
  const at = textIn(line, 'timestamp');
  const said = textIn(line, 'content');
  const type = textIn(line, 'type');
  // No hook tells of the human's Esc, or says what an error was.
  if (type === 'info' && said.startsWith('Request cancelled')) {
    return { ...mark, ending: { at, state: 'resting', reason: 'interrupted' } };
  }
  if (type === 'error') return { ...mark, ending: { at, state: 'failed', reason: errorText(said) } };
  const amount = (name: string): number => amountIn(valueIn(line, 'tokens'), name) ?? 0;
  return withMessage(mark, {
    id: textIn(line, 'id'),
    input: amount('input') + amount('tool'),
    cached: amount('cached'),
    output: amount('output') + amount('thoughts'),
    model: textIn(line, 'model'),
  });
}

export const geminiUsage: UsageReader = {
  ownTranscript,
  helperTranscripts({ transcript, session }) {
    const folder = transcript === null ? null : join(dirname(transcript), basename(session));
    const names = folder === null ? [] : namesIn(folder, '.');
    return names.map((name) => ({ subagent: name, path: `${folder}/${name}` }));
  },
  wanted: /"tokens"|"type": ?"(info|error)"/,
  read,
};
