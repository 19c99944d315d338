import { contextPercentOf, isBehind, ownMark, tallyAfter } from '../clients/usage.ts';
import type { Batch } from '../files/batch.ts';
import { FILES } from '../protocols/pairing/files.ts';
import { readSession } from '../protocols/pairing/operations/team-write.ts';
import type { Session } from '../protocols/pairing/session.ts';
import { handoffRequest, isContextLow } from '../protocols/presence/context.ts';
import { addToJournal } from '../protocols/presence/journal.ts';
import { readPresences, type Conversation } from '../protocols/presence/presence.ts';
import { readTally, writeTally, type Tally } from '../protocols/presence/tally.ts';
import type { Step } from '../protocols/presence/turn.ts';
import { boardTaskId } from '../protocols/pairing/task-id.ts';
import { defaultConfig, loadConfig } from '../platform/config.ts';
import { attempt } from '../platform/errors.ts';
import { MB } from '../platform/limits.ts';
import { isPresent } from '../platform/lists.ts';
import { teamFolder } from '../platform/project.ts';
import { isoMillis } from '../platform/time.ts';
import type { HookCall } from './call.ts';

/** A hook reads no more of a transcript than this, and the next one reads on. */
const BYTES_AN_EVENT = 2 * MB;

export interface Counting {
  readonly agent: string;
  readonly step: Step;
  readonly isHelper: boolean;
  /** The agent's conversation before this event, and after it. */
  readonly conversations: readonly (Conversation | undefined)[];
}

function endsTurn({ type }: Step): boolean {
  return type === 'rest' || type === 'fail' || type === 'exit';
}

function readOn(call: HookCall, start: Tally, { step, isHelper, conversations }: Counting): Tally {
  const helpersBut = endsTurn(step)
    ? readPresences(call.place).flatMap(({ conversation }) => conversation?.subagent ?? [])
    : undefined;
  const also = (isHelper && call.event.subagentTranscript) || null;
  return conversations
    .filter(isPresent)
    .reduce((tally, each) => tallyAfter(tally, each, { bytes: BYTES_AN_EVENT, helpersBut, also }), start);
}

/** A session that holds no state file but the agent's own. */
function ownState({ place }: HookCall, agent: string): Session | null {
  if (place.team === null) return null;
  const paths = [`${teamFolder(place.team)}/agent-state/${agent}.json`];
  return readSession({ root: place.root, team: place.team }, { paths });
}

function journaled({ place }: HookCall, agent: string, tally: Tally, batch: Batch): Tally {
  const { tokens, split, task } = tally;
  if (tokens === null || tokens === tally.journaled) return tally;
  addToJournal(batch, place.team, { at: isoMillis(Date.now()), agent, tokens, split, task });
  return { ...tally, journaled: tokens };
}

function isLow(tally: Tally, conversation: Conversation | undefined): boolean {
  const mark = conversation && ownMark(tally, conversation);
  if (!conversation || !mark || isBehind(mark)) return false;
  const { thresholds } = attempt(loadConfig) ?? defaultConfig();
  return isContextLow(contextPercentOf(mark, conversation), thresholds);
}

/** Counts what the agent's transcripts have gained. `request` asks for a handoff, once, as its context runs low. */
export function countTokens(
  call: HookCall,
  counting: Counting,
  batch: Batch,
): { tally: Tally; request: string | null } {
  const { agent, step, isHelper, conversations } = counting;
  const stored = readTally(call.place.root, agent, call.place.team);
  let tally = readOn(call, stored, counting);
  if (tally.tokens === null) return save(null);

  const session = ownState(call, agent);
  const task = boardTaskId(session?.fileFor(FILES.states, agent)?.doc?.value?.task_id ?? '');
  // What was read now was spent before this event, so on the task that the last event found.
  if (tally.task === null) tally = { ...tally, task };
  if (task !== tally.task || endsTurn(step)) tally = { ...journaled(call, agent, tally, batch), task };

  const reachesModel = step.type === 'result' && !isHelper && call.event.kind !== 'before-tool';
  if (!reachesModel || session === null || call.team === null) return save(null);
  const isHandoffDue = isLow(tally, conversations.at(-1));
  if (isHandoffDue === tally.isHandoffAsked) return save(null);
  tally = { ...tally, isHandoffAsked: isHandoffDue };
  return save(isHandoffDue ? handoffRequest(session.command, agent) : null);

  function save(request: string | null): { tally: Tally; request: string | null } {
    if (tally !== stored) writeTally(batch, call.place, agent, tally);
    return { tally, request };
  }
}
