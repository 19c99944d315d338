import * as z from 'zod/mini';
import { unique } from '../platform/lists.ts';
import { shellWord } from '../platform/words.ts';
import { popcornCommand } from '../protocols/launcher.ts';
import type { Message } from '../protocols/messages/messages.ts';
import { deliverable, fitting, markRelayed, withInbox } from '../protocols/messages/operations.ts';
import { readQueue } from '../protocols/messages/queue.ts';
import { messageText } from '../protocols/messages/wording.ts';
import { hasFinished } from '../protocols/presence/presence.ts';
import type { HookCall } from './call.ts';
import { roomAfter, type Show } from './delivery.ts';
import { Memory } from './memory.ts';
import type { Reply } from './reply.ts';

/** The subagents that each main session has seen stop. Only that session can resume them. */
const finished = new Memory('finished', { agents: z.array(z.string()) });

export function rememberFinished({ place, event }: HookCall, agent: string): void {
  const known = finished.read(place.root, event.session_id)?.agents ?? [];
  if (!known.includes(agent))
    finished.write(place.root, event.session_id, { agents: unique([...known, agent]) });
}

function notRelayed({ place }: HookCall, agent: string): Message[] {
  return deliverable(readQueue(place, agent)).filter(({ isRelayed }) => !isRelayed);
}

/** Hands a main session, once, the messages for a subagent of its own that has stopped. */
export async function relay(call: HookCall, reply: Reply, show: Show): Promise<void> {
  const { root } = call.place;
  const agents = finished.read(root, call.event.session_id)?.agents ?? [];
  const agent = agents.find((name) => hasFinished(root, name) && notRelayed(call, name).length > 0);
  if (agent === undefined) return;
  await withInbox(root, agent, (batch) => {
    const room = roomAfter(call, reply);
    const popcorn = popcornCommand(root);
    const messages = fitting(notRelayed(call, agent), room, popcorn);
    if (room === 0 || messages.length === 0) return;
    const request = `popcorn: your subagent ${agent} has stopped, and messages are waiting for it. Please resume it, or start it again with the output of: popcorn brief ${shellWord(agent)}`;
    const texts = messages.map((message) => messageText(message, room, popcorn));
    show({ ...reply, context: [...(reply.context ?? []), request, ...texts] });
    for (const { id } of messages) markRelayed(batch, agent, id);
  });
}
