import { join } from 'node:path';
import { realpathSync } from 'node:fs';
import { namesIn, readText } from '../../files/read.ts';
import type { Conversation } from '../../protocols/presence/presence.ts';
import { attempt } from '../../platform/errors.ts';
import { amountIn, textIn } from '../../platform/json-values.ts';
import { isPresent } from '../../platform/lists.ts';
import type { OwnStatus } from '../adapter.ts';

const STATES: Partial<Record<string, OwnStatus['state']>> = {
  busy: 'working',
  idle: 'resting',
  waiting: 'asking',
};

function statusIn(folder: string, name: string, session: string): OwnStatus | null {
  const entry = attempt((): unknown => JSON.parse(readText(folder, name) ?? ''));
  const state = STATES[textIn(entry, 'status')];
  const at = amountIn(entry, 'statusUpdatedAt');
  if (textIn(entry, 'sessionId') !== session || state === undefined || at === null) return null;
  const reason = textIn(entry, 'waitingFor');
  // A menu such as /model, which the human has opened and is looking at.
  if (reason === 'dialog open') return null;
  return { state, reason, at, what: `its status file says ${textIn(entry, 'status')}` };
}

/** Each running Claude Code keeps `sessions/PID.json` in its config folder, which also holds the transcripts. */
export function ownStatus({ transcript, session }: Conversation, pid: number | null): OwnStatus | null {
  const folder = transcript && attempt(() => realpathSync.native(join(transcript, '../../../sessions')));
  if (!folder) return null;
  const names =
    pid === null ? namesIn(folder, '.').filter((name) => name.endsWith('.json')) : [`${pid}.json`];
  // A killed client leaves its file behind, beside that of the one which resumed its session.
  const statuses = names.map((name) => statusIn(folder, name, session)).filter(isPresent);
  return statuses.sort((a, b) => a.at - b.at).at(-1) ?? null;
}
