import type { EventKind } from '../clients/event.ts';
import { ownStatusOf, unreportedStates } from '../clients/status.ts';
import { ownMark } from '../clients/usage.ts';
import { SILENT, type JournalRecord } from '../protocols/presence/journal.ts';
import type { PresenceFile } from '../protocols/presence/presence.ts';
import type { Tally } from '../protocols/presence/tally.ts';
import { KILLED, stateOf, type Happening, type Turn } from '../protocols/presence/turn.ts';
import { isDead } from '../platform/processes.ts';
import { isoMillis, MINUTE, parseTime } from '../platform/time.ts';

type Change = Pick<JournalRecord, 'at' | 'state' | 'reason' | 'isUndated'>;

/** A shorter one is never a stall, and is not worth a line. */
const SHORTEST_SILENCE = MINUTE;

/** A happening, with the kind of event that told of it. */
export type Told = Happening & { readonly kind: EventKind };

const startsTurn = ({ kind }: Told): boolean => kind === 'prompt' || kind === 'start';

/** What the agent went through that no event told of, while it can still be found. */
function unreported({ turn, conversation }: PresenceFile, { kind, step }: Told, tally: Tally): Change[] {
  if (!turn || !conversation || turn.state === 'exited') return [];
  const { process = null } = conversation;
  // Only an approval needs the client's status, which by the start of a turn says no more than the event.
  const status =
    turn.prompts.length > 0 && step.type === 'result' ? ownStatusOf(conversation, process) : null;
  const found = unreportedStates(turn, conversation, ownMark(tally, conversation), status)
    // Claude Code writes a failure into its transcript just before it reports it.
    .filter(({ state }) => state !== 'failed' || step.type !== 'fail')
    .map(({ at, state, reason }): Change => ({ at: isoMillis(at ?? Date.now()), state, reason }));
  if (kind !== 'start' || process === null || !isDead(process)) return found;
  return [...found, { at: found.at(-1)?.at ?? turn.at, state: 'exited', reason: KILLED, isUndated: true }];
}

/** The time since the last heartbeat, if the agent spent it in a turn and in no tool call. */
function silence({ turn, at }: PresenceFile, happening: Told): Change[] {
  const wasThinking = turn?.state === 'working' && turn.calls.length + turn.prompts.length === 0;
  const length = (parseTime(happening.at) ?? 0) - (parseTime(at) ?? Infinity);
  const isSilence = wasThinking && length >= SHORTEST_SILENCE && !startsTurn(happening);
  return isSilence ? [{ at, state: 'working', reason: SILENT }] : [];
}

/** The lines that an event adds to the journal, oldest first. `turn` is what the event has led to. */
export function stateChanges(
  before: PresenceFile | null,
  happening: Told,
  turn: Turn,
  tally: Tally | undefined,
): Change[] {
  const found = before && tally ? unreported(before, happening, tally) : [];
  const earlier = before && found.length === 0 ? silence(before, happening) : found;
  const was = earlier.at(-1) ?? (before?.turn && stateOf(before.turn));
  const { state, reason } = stateOf(turn);
  if (was?.state === state && was.reason === reason && !startsTurn(happening)) return earlier;
  // A prompt that is still open when its call has ended was answered at some time before.
  const isUndated = was?.state === 'asking' && happening.step.type === 'result';
  return [
    ...earlier,
    { at: happening.at, state, reason: reason || undefined, isUndated: isUndated || undefined },
  ];
}
