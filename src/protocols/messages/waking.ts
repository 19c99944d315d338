import * as z from 'zod/mini';
import { changeOwnFile } from '../../files/own-folder.ts';
import { withFile } from '../../files/read.ts';
import { fileByKey, type Files } from '../../files/reading/files.ts';
import { fileKind } from '../../files/reading/kind.ts';
import type { Place } from '../../files/reading/load.ts';
import { jsonFormat } from '../../files/reading/whole-formats.ts';
import { readRecord } from '../../files/small-record.ts';
import { attempt } from '../../platform/errors.ts';
import { isDead } from '../../platform/processes.ts';
import { isoMillis } from '../../platform/time.ts';
import { jsonLine } from '../../platform/validate.ts';
import { agentKey, checkName, LEAD, sameAgent } from '../names.ts';
import { editLogPath } from '../pairing/edit-log.ts';
import { eventsAfter } from './recent-events.ts';
import { AGENTS_PATTERN, agentsFolder } from '../../files/home.ts';

// Who waits on an agent's behalf, and how often the agent has been woken to no effect.

/** All that a wake-up says. The news itself comes by the hook, quoted, and never as the human's words. */
export const WAKE_LINE = 'popcorn: there is news for you from your team.';

export const MAX_IDLE_WAKES = 3;
/** Advice and checkpoints are progress, but a pair could trade them for ever and change no file. */
export const MAX_WAKES_WITHOUT_WORK = 12;

const WORK_EVENTS = ['task_claim', 'task_complete', 'task_abandon', 'retro_request', 'shutdown'];
const PROGRESS_EVENTS = ['checkpoint', 'ready', 'submit', 'resolve', 'retro', 'handoff', 'verify'];

const wakingSchema = z.lazy(() =>
  z.object({
    version: z.literal(1),
    /** The process that will wake the agent, as `processName` gives it. */
    waiter: z.nullable(z.string()),
    /** When it was woken, until its turn begins. */
    wokenAt: z.nullable(z.string()),
    idleWakes: z.int(),
    wakesWithoutWork: z.int(),
    /** How long the team's two logs were at the last wake. */
    eventsOffset: z.int(),
    editLogSize: z.int(),
    checkpointsWokenAt: z.nullable(z.string()),
    failure: z.nullable(z.object({ at: z.string(), reason: z.string() })),
  }),
);
export type Waking = z.infer<typeof wakingSchema>;

const NEVER_WOKEN: Waking = {
  version: 1,
  waiter: null,
  wokenAt: null,
  idleWakes: 0,
  wakesWithoutWork: 0,
  eventsOffset: 0,
  editLogSize: 0,
  checkpointsWokenAt: null,
  failure: null,
};

export const WAKING = fileKind(`${AGENTS_PATTERN}/waking/*.json`, jsonFormat(wakingSchema));

export function wakingFolder(place: Place): string {
  return `${agentsFolder(place)}/waking`;
}

function pathOf(place: Place, agent: string): string {
  return `${wakingFolder(place)}/${agentKey(agent)}.json`;
}

export function wakingOf(files: Files, agent: string): Waking {
  return fileByKey(files, WAKING, agentKey(agent))?.doc?.value ?? NEVER_WOKEN;
}

export function readWaking(place: Place, agent: string): Waking {
  return readRecord(place.root, pathOf(place, agent), wakingSchema) ?? NEVER_WOKEN;
}

export function changeWaking(
  place: Place,
  agent: string,
  change: (before: Waking) => Partial<Waking>,
): Promise<void> {
  return changeOwnFile(place.root, pathOf(place, checkName(agent)), (batch) => {
    const before = readWaking(place, agent);
    batch.replace(pathOf(place, agent), jsonLine({ ...before, ...change(before) }));
  });
}

export function hasWaiter(place: Place, agent: string): boolean {
  const { waiter } = readWaking(place, agent);
  return waiter !== null && !isDead(waiter);
}

/** Whether a process waits to wake the agent, as far as the files say. */
export function canBeWoken(files: Files, agent: string): boolean {
  const { waiter, wokenAt, failure } = wakingOf(files, agent);
  return failure === null && (waiter !== null || wokenAt !== null);
}

type Counts = Pick<Waking, 'idleWakes' | 'wakesWithoutWork' | 'eventsOffset' | 'editLogSize'>;

/** The counts after one more wake, or why there must be none. The lead's own word always wakes. */
export function countWake(
  place: Place,
  agent: string,
  isFromLead: boolean,
): { counts: Counts } | { refusal: string } {
  const { root, team } = place;
  const before = readWaking(place, agent);
  const recent = team === null ? { events: [], end: 0 } : eventsAfter({ root, team }, before.eventsOffset);
  const editLogSize = attempt(() => withFile(root, editLogPath(place), ({ stats }) => stats.size)) ?? 0;
  const hasWorked =
    isFromLead ||
    editLogSize !== before.editLogSize ||
    recent.events.some(({ name, by }) => WORK_EVENTS.includes(name) || sameAgent(by, LEAD));
  // Another's advice is a reason for a wake, and no sign that the last one did any good.
  const hasProgressed =
    hasWorked ||
    recent.events.some(
      ({ name, by }) => PROGRESS_EVENTS.includes(name) || (name === 'advice' && sameAgent(by, agent)),
    );
  const idleWakes = hasProgressed ? 0 : before.idleWakes;
  const wakesWithoutWork = hasWorked ? 0 : before.wakesWithoutWork;
  if (idleWakes >= MAX_IDLE_WAKES) return { refusal: `it was woken ${idleWakes} times with no progress` };
  if (wakesWithoutWork >= MAX_WAKES_WITHOUT_WORK) {
    return { refusal: `it was woken ${wakesWithoutWork} times, and no file or task has changed` };
  }
  return {
    counts: {
      idleWakes: idleWakes + 1,
      wakesWithoutWork: wakesWithoutWork + 1,
      eventsOffset: recent.end,
      editLogSize,
    },
  };
}

export function failedNow(reason: string): Pick<Waking, 'failure' | 'wokenAt'> {
  return { failure: { at: isoMillis(Date.now()), reason }, wokenAt: null };
}

/** Notes that the agent is at work. A prompt that no wake-up caused is the human's, and starts the counts afresh. */
export async function noteTurn(place: Place, agent: string, isPrompt: boolean): Promise<void> {
  const { wokenAt, failure, wakesWithoutWork } = readWaking(place, agent);
  const isHumans = isPrompt && wokenAt === null && wakesWithoutWork > 0;
  if (wokenAt === null && failure === null && !isHumans) return;
  await changeWaking(place, agent, () => ({
    wokenAt: null,
    failure: null,
    ...(isHumans && { idleWakes: 0, wakesWithoutWork: 0 }),
  }));
}
