import type { EventKind } from '../clients/event.ts';
import { readClientSession } from '../protocols/identity/client-sessions.ts';
import { keepClosingWords } from '../protocols/messages/operations.ts';
import { LEAD, sameAgent } from '../protocols/names.ts';
import { addToJournal } from '../protocols/presence/journal.ts';
import {
  heartbeat,
  readPresence,
  readPresences,
  type Conversation,
  type PresenceFile,
} from '../protocols/presence/presence.ts';
import { turnAfter, type Step } from '../protocols/presence/turn.ts';
import { attempt } from '../platform/errors.ts';
import { LIMITS } from '../platform/limits.ts';
import { isoMillis, parseTime, SECOND } from '../platform/time.ts';
import type { HookCall } from './call.ts';
import { stateChanges, type Told } from './observe-changes.ts';
import { countTokens } from './observe-usage.ts';
import { stepOf } from './observed-event.ts';

interface Heard extends HookCall {
  readonly activity: string;
  readonly step: Step;
}

const TURN_ENDS: readonly EventKind[] = ['stop', 'subagent-stop'];

function conversationAfter(before: Conversation | undefined, heard: Heard, agent: string): Conversation {
  const { client, event, place } = heard;
  const isSame = before?.session === event.session && (before.subagent ?? '') === event.subagent;
  const known = isSame ? before : undefined;
  const isStart = event.kind === 'start';
  return {
    client,
    session: event.session,
    subagent: event.subagent || null,
    model: event.model || (known?.model ?? null),
    window: event.window ?? known?.window ?? null,
    transcript: (isStart ? null : known?.transcript) ?? (event.transcript || null),
    process: known && !isStart ? known.process : readClientSession(place, agent)?.process,
  };
}

/**
 * Gives what the agent should be told. `by` names the helper that acted. With `isOwn`, the event is
 * from the agent's own conversation.
 */
function record(heard: Heard, agent: string, by: string, isOwn: boolean): string | null {
  const { place, event, activity, step } = heard;
  const happening: Told = {
    kind: event.kind,
    event: event.name,
    // The client sent the event when it started this process.
    at: isoMillis(Date.now() - process.uptime() * SECOND),
    by,
    step,
    words: isOwn ? event.lastWords.slice(0, LIMITS.messageBytes).trim() : '',
  };
  let request: string | null = null;
  heartbeat(place, agent, activity, (before, batch) => {
    const turn = turnAfter(before?.turn, happening);
    const conversation = isOwn ? conversationAfter(before?.conversation, heard, agent) : before?.conversation;
    const counting = {
      agent,
      step,
      isHelper: by !== '',
      conversations: [before?.conversation, conversation],
    };
    const counted = sameAgent(agent, LEAD) ? null : countTokens(heard, counting, batch);
    request = counted?.request ?? null;
    const earlier = before?.team === place.team ? before : null;
    for (const change of stateChanges(earlier, happening, turn, counted?.tally)) {
      addToJournal(batch, place.team, { ...change, agent });
    }
    if (isOwn && TURN_ENDS.includes(event.kind)) {
      // What this very hook has delivered, the agent has yet to read.
      const span = { start: parseTime(before?.turn?.words?.at) ?? 0, end: parseTime(happening.at) ?? 0 };
      attempt(() => keepClosingWords(batch, place, agent, span, happening.words ?? ''));
    }
    return { turn, conversation };
  });
  return request;
}

function inSession({ place, event }: Heard): PresenceFile[] {
  return readPresences(place).filter(
    ({ agent, conversation }) => conversation?.session === event.session && !sameAgent(agent, LEAD),
  );
}

/** A notification names no agent and no command, and follows a prompt that may be a subagent's. */
function repeatsPrompt(heard: Heard): boolean {
  const { place, agent, event } = heard;
  const others = [...inSession(heard), readPresence(place, agent ?? LEAD), readPresence(place, LEAD)];
  return others.some((presence) =>
    presence?.turn?.prompts.some(
      ({ by }) => presence.conversation?.session === event.session || by.startsWith(event.session),
    ),
  );
}

/** Whether the event would only blur what is known more exactly. */
function isOutdated(heard: Heard, agent: string): boolean {
  const { place, event } = heard;
  const isIdleNotice = event.kind === 'idle';
  if (!isIdleNotice && event.kind !== 'end') return false;
  const { turn, conversation } = readPresence(place, agent) ?? {};
  if (isIdleNotice) return turn !== undefined && turn.state !== 'working' && turn.prompts.length === 0;
  // A client that was replaced may end after its successor has started.
  return conversation !== undefined && conversation.session !== event.session;
}

/** A prompt that names no agent shows under the lead's name, until whoever raised it goes on. */
function recordNameless(heard: Heard): void {
  const { place, event, step } = heard;
  const by = `${event.session} ${event.subagent}`;
  const open = readPresence(place, LEAD)?.turn?.prompts.map((prompt) => prompt.by) ?? [];
  if (step.type === 'ask') record(heard, LEAD, by, true);
  else if (step.type !== 'alive') {
    const ended = open.filter((each) =>
      step.type === 'exit' ? each.startsWith(event.session) : each === by,
    );
    for (const each of ended) {
      record({ ...heard, step: { type: 'rest', reason: 'stopped' } }, LEAD, each, false);
    }
  }
}

function recordAll(heard: Heard): string | null {
  const { agent, event, step } = heard;
  if (event.kind === 'dialog' && repeatsPrompt(heard)) return null;
  if (step.type === 'exit') {
    const subagents = inSession(heard).filter(
      (each) =>
        each.conversation?.subagent && each.turn?.reason !== 'finished' && !sameAgent(each.agent, agent),
    );
    for (const subagent of subagents) record(heard, subagent.agent, '', false);
  }
  if (agent !== null) return isOutdated(heard, agent) ? null : record(heard, agent, '', true);
  const parent = event.subagent && inSession(heard).find(({ conversation }) => !conversation?.subagent);
  if (!parent) recordNameless(heard);
  // Claude Code reports the end of its own side requests as that of subagents which never started.
  else if (step.type !== 'rest' || parent.turn?.helpers.includes(event.subagent)) {
    record(heard, parent.agent, event.subagent, false);
  }
  return null;
}

/** Notes what an event says of its agent's state. Gives what the agent should be told, and never throws. */
export function observe(call: HookCall, { isBlocked }: { isBlocked: boolean }): string | null {
  return attempt(() => recordAll({ ...call, ...stepOf(call.event, isBlocked) })) ?? null;
}
