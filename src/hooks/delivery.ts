import { EVENT_READERS } from '../clients/events.ts';
import { SECOND } from '../platform/time.ts';
import { popcornCommand } from '../protocols/launcher.ts';
import { fitting, markDelivered, withInbox } from '../protocols/messages/operations.ts';
import { changeWaking, countWake, readWaking } from '../protocols/messages/waking.ts';
import { messageText, newsTexts } from '../protocols/messages/wording.ts';
import type { HookCall } from './call.ts';
import { readPending, urgencyOf, type Pending } from './pending.ts';
import type { Reply } from './reply.ts';

/** Writes the hook's answer. It is called before anything is marked as delivered, so a killed hook spends nothing. */
export type Show = (reply: Reply) => void;

/** By now the client may have given up on the hook, and would throw its answer away. */
const TOO_LATE = 6 * SECOND;
const LEAST_ROOM = 1200;

export function roomAfter({ client }: HookCall, { block = '', context = [] }: Reply): number {
  const room = EVENT_READERS[client].replyRoom - [block, ...context].join('\n\n').length - 300;
  return room < LEAST_ROOM || performance.now() > TOO_LATE ? 0 : room;
}

function pendingFor({ place, team }: HookCall, agent: string, { quoted = [] }: Reply): Pending {
  const pending = readPending(place, agent, team !== null);
  return {
    ...pending,
    news: pending.news.filter(({ kind, advice = '' }) => kind !== 'advice' || !quoted.includes(advice)),
  };
}

/** Shows `reply` with what waits for the agent, as far as that fits. Each thing is given once. */
async function deliver(
  call: HookCall,
  agent: string,
  reply: Reply,
  showWith: (texts: string[]) => void,
): Promise<void> {
  await withInbox(call.place.root, agent, (batch) => {
    const room = roomAfter(call, reply);
    if (room === 0) return;
    const { news, messages, markHeard, moveBookmark } = pendingFor(call, agent, reply);
    const popcorn = popcornCommand(call.place.root);
    const told = newsTexts(news, messages.length > 0 ? room / 2 : room);
    const roomLeft = room - told.join('\n\n').length;
    const chosen = fitting(messages, roomLeft, popcorn);
    const texts = [...told, ...chosen.map((message) => messageText(message, roomLeft, popcorn))];
    if (texts.length > 0) showWith(['popcorn has messages for you. Please act on them:', ...texts]);
    for (const message of chosen) markDelivered(batch, { ...message, to: agent }, 'hook');
    markHeard?.(batch);
    moveBookmark?.(batch);
  });
}

export async function deliverAsContext(
  call: HookCall,
  agent: string,
  reply: Reply,
  show: Show,
): Promise<void> {
  // Usually nothing is new, and reading that without the lock writes nothing.
  const pending = pendingFor(call, agent, reply);
  if (pending.messages.length === 0 && pending.markHeard === null && pending.moveBookmark === null) return;
  const { context = [] } = reply;
  await deliver(call, agent, reply, (texts) => show({ ...reply, context: [...context, ...texts] }));
  // A client that has only started reads this with its first prompt, and may be given none.
  if (
    call.event.hook_event_name === 'SessionStart' &&
    call.event.source !== 'compact' &&
    urgencyOf(pending) !== 'none'
  ) {
    await changeWaking(call.place.root, agent, () => ({ isOwedTurn: true }));
  }
}

/** Holding a stop costs a model request, as a wake does, and so counts as one. It is counted first, so that it cannot loop. */
async function mayHold({ place }: HookCall, agent: string, pending: Pending): Promise<boolean> {
  const urgency = urgencyOf(pending);
  if (urgency === 'none' || urgency === 'checkpoints') return false;
  const wake = countWake(place, readWaking(place.root, agent), urgency === 'lead');
  if ('refusal' in wake) return false;
  await changeWaking(place.root, agent, () => wake.counts);
  return true;
}

/** Adds to a block what waits for the agent, or holds its stop for what would have woken it. */
export async function deliverAtStop(call: HookCall, agent: string, reply: Reply, show: Show): Promise<void> {
  if (reply.block === undefined && !(await mayHold(call, agent, pendingFor(call, agent, reply)))) return;
  const said = reply.block === undefined ? [] : [reply.block];
  await deliver(call, agent, reply, (texts) => show({ block: [...said, ...texts].join('\n\n') }));
}
