import { readClientSession } from '../protocols/identity/client-sessions.ts';
import { LEAD, sameAgent } from '../protocols/names.ts';
import { addToJournal } from '../protocols/presence/journal.ts';
import {
  heartbeat,
  readPresence,
  readPresences,
  type Conversation,
  type PresenceFile,
} from '../protocols/presence/presence.ts';
import { turnAfter, type Happening, type Step } from '../protocols/presence/turn.ts';
import { attempt } from '../platform/errors.ts';
import { amountIn } from '../platform/json-values.ts';
import { LIMITS } from '../platform/limits.ts';
import { isoMillis, SECOND } from '../platform/time.ts';
import type { HookCall } from './call.ts';
import { stateChanges } from './observe-changes.ts';
import { countTokens } from './observe-usage.ts';
import { stepOf } from './observed-event.ts';

interface Heard extends HookCall {
  readonly activity: string;
  readonly step: Step;
}

function conversationAfter(before: Conversation | undefined, heard: Heard, agent: string): Conversation {
  const { client, event, place } = heard;
  const isSame = before?.session === event.session_id && (before.subagent ?? '') === event.agent_id;
  const known = isSame ? before : undefined;
  const isStart = event.hook_event_name === 'SessionStart';
  return {
    client,
    session: event.session_id,
    subagent: event.agent_id || null,
    model: event.model || (known?.model ?? null),
    window: amountIn(event.context_window, 'context_window_size') ?? known?.window ?? null,
    transcript: (isStart ? null : known?.transcript) ?? (event.transcript_path || null),
    process: known && !isStart ? known.process : readClientSession(place.root, agent)?.process,
  };
}

/**
 * Gives what the agent should be told. `by` names the helper that acted. With `isOwn`, the event is
 * from the agent's own conversation.
 */
function record(heard: Heard, agent: string, by: string, isOwn: boolean): string | null {
  const { place, event, activity, step } = heard;
  const isSpeech = isOwn && step.type !== 'fail';
  const happening: Happening = {
    event: event.hook_event_name,
    // The client sent the event when it started this process.
    at: isoMillis(Date.now() - process.uptime() * SECOND),
    by,
    step,
    words: isSpeech ? event.last_assistant_message.slice(0, LIMITS.messageBytes).trim() : '',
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
    return { turn, conversation };
  });
  return request;
}

function inSession({ place, event }: Heard): PresenceFile[] {
  return readPresences(place.root).filter(
    ({ agent, conversation }) => conversation?.session === event.session_id && !sameAgent(agent, LEAD),
  );
}

/** A notification names no agent and no command, and follows a prompt that may be a subagent's. */
function repeatsPrompt(heard: Heard): boolean {
  const { place, agent, event } = heard;
  const others = [...inSession(heard), readPresence(place.root, agent ?? LEAD)];
  return others.some((presence) =>
    presence?.turn?.prompts.some(
      ({ by }) => presence.conversation?.session === event.session_id || by.startsWith(event.session_id),
    ),
  );
}

/** Whether the event would only blur what is known more exactly. */
function isOutdated(heard: Heard, agent: string): boolean {
  const { place, event, step } = heard;
  const isIdleNotice = event.hook_event_name === 'Notification' && step.type === 'rest';
  if (!isIdleNotice && event.hook_event_name !== 'SessionEnd') return false;
  const { turn, conversation } = readPresence(place.root, agent) ?? {};
  if (isIdleNotice) return turn !== undefined && turn.state !== 'working' && turn.prompts.length === 0;
  // A client that was replaced may end after its successor has started.
  return conversation !== undefined && conversation.session !== event.session_id;
}

/** A prompt that names no agent shows under the lead's name, until whoever raised it goes on. */
function recordNameless(heard: Heard): void {
  const { place, event, step } = heard;
  const by = `${event.session_id} ${event.agent_id}`;
  const open = readPresence(place.root, LEAD)?.turn?.prompts.map((prompt) => prompt.by) ?? [];
  if (step.type === 'ask') record(heard, LEAD, by, true);
  else if (step.type !== 'alive') {
    const ended = open.filter((each) =>
      step.type === 'exit' ? each.startsWith(event.session_id) : each === by,
    );
    for (const each of ended) {
      record({ ...heard, step: { type: 'rest', reason: 'stopped' } }, LEAD, each, false);
    }
  }
}

function recordAll(heard: Heard): string | null {
  const { agent, event, step } = heard;
  if (event.hook_event_name === 'Notification' && step.type === 'ask' && repeatsPrompt(heard)) return null;
  if (step.type === 'exit') {
    const subagents = inSession(heard).filter(
      (each) =>
        each.conversation?.subagent && each.turn?.reason !== 'finished' && !sameAgent(each.agent, agent),
    );
    for (const subagent of subagents) record(heard, subagent.agent, '', false);
  }
  if (agent !== null) return isOutdated(heard, agent) ? null : record(heard, agent, '', true);
  const parent = event.agent_id && inSession(heard).find(({ conversation }) => !conversation?.subagent);
  if (!parent) recordNameless(heard);
  // Claude Code reports the end of its own side requests as that of subagents which never started.
  else if (step.type !== 'rest' || parent.turn?.helpers.includes(event.agent_id)) {
    record(heard, parent.agent, event.agent_id, false);
  }
  return null;
}

/** Notes what an event says of its agent's state. Gives what the agent should be told, and never throws. */
export function observe(call: HookCall, { isBlocked }: { isBlocked: boolean }): string | null {
  const reading = stepOf(call.event, isBlocked);
  const step = reading?.step;
  return step ? (attempt(() => recordAll({ ...call, activity: reading.activity, step })) ?? null) : null;
}
