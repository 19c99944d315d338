import { mkdirSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import * as z from 'zod/mini';
import { attempt } from '../../platform/errors.ts';
import type { Batch } from '../../files/batch.ts';
import { ownBatch } from '../../files/own-folder.ts';
import { namesIn, readText } from '../../files/read.ts';
import { filesOf, type Files, type ReadFile } from '../../files/reading/files.ts';
import { fileKind } from '../../files/reading/kind.ts';
import type { Place } from '../../files/reading/load.ts';
import { jsonFormat, type JsonDoc } from '../../files/reading/whole-formats.ts';
import { isPresent } from '../../platform/lists.ts';
import { memo } from '../../platform/memo.ts';
import { isoMillis, isoSeconds, MINUTE, parseTime, pause } from '../../platform/time.ts';
import { jsonLine, parseJson } from '../../platform/validate.ts';
import { AGENTS_PATTERN, agentsFolder } from '../../files/home.ts';
import { confined } from '../../files/confine.ts';
import { LOCK_ENDING, release, tryLock } from '../../files/lock.ts';
import { CLIENTS } from '../identity/client-names.ts';
import { agentKey, checkName } from '../names.ts';
import type { Heartbeat } from '../report.ts';
import { turnAfter, turnSchema, type Step, type Turn } from './turn.ts';

const TIMEOUT = 500;

/**
 * Lets the hooks of parallel tool calls take turns at a file. After a short wait `action` runs without
 * the lock: a lost heartbeat is repaired by the next, and a late hook holds up its agent.
 */
function withBriefLock(root: string, path: string, action: () => void): void {
  const folder = confined(root, dirname(path));
  mkdirSync(folder, { recursive: true });
  const lock = join(folder, `.${basename(path)}${LOCK_ENDING}`);
  const deadline = Date.now() + TIMEOUT;
  let isHeld = tryLock(lock);
  while (!isHeld && Date.now() < deadline) {
    pause(2);
    isHeld = tryLock(lock);
  }
  try {
    action();
  } finally {
    if (isHeld) release(lock);
  }
}

// An agent's latest heartbeat. One small file is replaced each time, so tool calls fill no log.

const conversationSchema = z.object({
  client: z.enum(CLIENTS),
  session: z.string(),
  /** The client's ID for the agent, when it is a subagent. */
  subagent: z.nullable(z.string()),
  model: z.nullable(z.string()),
  /** How many tokens its context holds, where the client's events say. */
  window: z.nullable(z.number()),
  transcript: z.nullable(z.string()),
  /** The process that it started in, by `processName`. */
  process: z.optional(z.nullable(z.string())),
});
export type Conversation = z.infer<typeof conversationSchema>;

const presenceSchema = z.object({
  version: z.literal(1),
  agent: z.string(),
  at: z.string(),
  what: z.string(),
  /** The team that was active. Where a hook heard the agent, it is listed even if it has no state. */
  team: z.nullable(z.string()),
  from_hook: z.boolean(),
  /** Heartbeats in each recent minute, by the time of the first. A 0 marks the last before a silence. */
  minutes: z.record(z.string(), z.number()),
  conversation: z.optional(conversationSchema),
  turn: z.optional(turnSchema),
  /** What release 0.1 wrote in place of `turn`. */
  standing: z.optional(z.enum(['working', 'prompting', 'finished'])),
});
export type PresenceFile = z.infer<typeof presenceSchema>;

export const PRESENCE = fileKind(`${AGENTS_PATTERN}/presence/*.json`, jsonFormat(presenceSchema));

/** In whichever team's home. */
export function isPresencePath(path: string): boolean {
  return /(^|\/)\.console\/presence\/[^/]+\.json$/.test(path);
}

const MINUTES_KEPT = 30;

export interface Presence {
  readonly agent: string;
  /** Null for an agent that no hook has reported on. */
  readonly turn: Turn | null;
  readonly conversation: Conversation | null;
  /** Its hooks fired in the team on show. */
  readonly isHere: boolean;
  readonly heartbeats: readonly Heartbeat[];
  /** Heartbeats before this time have been forgotten. */
  readonly keptSince: number | null;
}

const RELEASED_STEPS: Partial<Record<string, Step>> = {
  prompting: { type: 'ask', prompt: { kind: 'unknown', text: '', whole: '', isCut: false } },
  finished: { type: 'rest', reason: 'finished' },
};

function turnIn({ turn, standing = 'working', what, at }: PresenceFile): Turn | null {
  const step = RELEASED_STEPS[standing];
  return turn ?? (step ? turnAfter(undefined, { event: what, at, by: '', step }) : null);
}

const heartbeatsIn = memo(({ agent, at: time, what, minutes }: PresenceFile): Heartbeat[] => {
  const at = parseTime(time);
  if (at === null) return [];
  const earlier = Object.entries(minutes).map(([minute, times]) => ({
    agent,
    at: Math.min(parseTime(minute) ?? 0, at),
    what,
    times,
  }));
  return [...earlier, { agent, at, what, times: 0 }];
});

function presenceIn({ doc }: ReadFile<JsonDoc<PresenceFile>>, team: string | null): Presence | null {
  const file = doc?.value;
  if (!file || parseTime(file.at) === null) return null;
  const heartbeats = heartbeatsIn(file);
  return {
    agent: file.agent,
    turn: turnIn(file),
    conversation: file.conversation ?? null,
    isHere: file.from_hook && file.team === team,
    heartbeats,
    keptSince: heartbeats.length > MINUTES_KEPT ? (heartbeats[0]?.at ?? null) : null,
  };
}

export function presencesOf(files: Files): Presence[] {
  return filesOf(files, PRESENCE)
    .map((file) => presenceIn(file, files.team))
    .filter(isPresent);
}

function folderOf(place: Place): string {
  return `${agentsFolder(place)}/presence`;
}

function pathOf(place: Place, agent: string): string {
  return `${folderOf(place)}/${agentKey(checkName(agent))}.json`;
}

function readPath(root: string, path: string): PresenceFile | null {
  const text = attempt(() => readText(root, path));
  return text ? parseJson(text, presenceSchema).value : null;
}

export function readPresence(place: Place, agent: string): PresenceFile | null {
  return readPath(place.root, pathOf(place, agent));
}

export function readPresences(place: Place): PresenceFile[] {
  const folder = folderOf(place);
  return namesIn(place.root, folder)
    .filter((name) => name.endsWith('.json'))
    .map((name) => readPath(place.root, `${folder}/${name}`))
    .filter(isPresent);
}

/** Whether the agent is a subagent that has stopped, which only its lead agent can resume. */
export function hasFinished(place: Place, agent: string): boolean {
  const file = readPresence(place, agent);
  const turn = file && turnIn(file);
  return turn?.state === 'resting' && turn.reason === 'finished';
}

function minutesAfter(before: PresenceFile | null, now: number): PresenceFile['minutes'] {
  const minutes = Object.entries(before?.minutes ?? {});
  const minuteOf = (at: number | null): number => Math.floor((at ?? 0) / MINUTE);
  const last = minutes.at(-1);
  if (last && minuteOf(parseTime(last[0])) === minuteOf(now)) {
    return Object.fromEntries([...minutes, [last[0], last[1] + 1]]);
  }
  if (before && now - (parseTime(before.at) ?? now) >= MINUTE) minutes.push([before.at, 0]);
  minutes.push([isoSeconds(now), 1]);
  return Object.fromEntries(minutes.slice(-MINUTES_KEPT));
}

type Learned = Pick<PresenceFile, 'turn' | 'conversation'>;

/** Marks the agent as alive. A hook gives `learn`, which decides under the lock and may add to the batch. */
export function heartbeat(
  { root, team }: Place,
  agent: string,
  what: string,
  learn?: (before: PresenceFile | null, batch: Batch) => Learned,
): void {
  const path = pathOf({ root, team }, agent);
  withBriefLock(root, path, () => {
    const now = Date.now();
    const before = readPath(root, path);
    const batch = ownBatch(root);
    const presence: PresenceFile = {
      version: 1,
      agent,
      team,
      from_hook: learn !== undefined || (before?.from_hook === true && before.team === team),
      conversation: before?.conversation,
      turn: before?.turn,
      ...learn?.(before, batch),
      at: isoMillis(now),
      what,
      minutes: minutesAfter(before, now),
    };
    batch.replace(path, jsonLine(presence)).commit();
  });
}
