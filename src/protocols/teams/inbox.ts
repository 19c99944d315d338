import { mkdirSync } from 'node:fs';
import { dirname, join } from 'node:path';
import * as z from 'zod/mini';
import { Batch } from '../../files/batch.ts';
import { exists, readText } from '../../files/read.ts';
import { causeOf, Refusal } from '../../platform/errors.ts';
import { isoMillis } from '../../platform/time.ts';
import { jsonText, parseJson } from '../../platform/validate.ts';
import { checkName } from '../names.ts';
import { claudeFolder } from './claude-files.ts';

export interface TeamMessage {
  readonly id: string;
  readonly from: string;
  readonly text: string;
}

/** Adds a message to a teammate's own inbox in Claude Code, under that client's lock. That wakes the teammate. */
export async function writeToTeamInbox(
  team: string,
  agent: string,
  { id, from, text }: TeamMessage,
): Promise<void> {
  const folder = claudeFolder();
  if (folder === undefined || !exists(folder, `teams/${checkName(team, 'team name')}`)) {
    throw new Refusal(`The Agent Team ${team} is gone.`);
  }
  const path = `teams/${team}/inboxes/${checkName(agent)}.json`;
  const file = join(folder, path);
  const { lock } = await import('proper-lockfile');
  mkdirSync(dirname(file), { recursive: true });
  const retries = { retries: 30, minTimeout: 10, maxTimeout: 500 };
  const unlock = await lock(file, { realpath: false, retries }).catch((error: unknown) => {
    throw new Refusal(`Cannot lock ${file}: ${causeOf(error)}.`);
  });
  try {
    const inbox = parseJson(readText(folder, path) ?? '[]', z.array(z.unknown()));
    if (inbox.problem) throw new Refusal(`${file} ${inbox.problem.message}.`);
    const timestamp = isoMillis(Date.now());
    const message = { from, text, timestamp, msgV: 1, msg_id: id, type: 'message', read: false };
    new Batch(folder).replace(path, jsonText([...inbox.value, message])).commit();
  } finally {
    await unlock();
  }
}
