import * as z from 'zod/mini';
import { unique } from '../platform/lists.ts';
import { shellWord } from '../platform/words.ts';
import { popcornCommand } from '../protocols/launcher.ts';
import type { Message } from '../protocols/messages/messages.ts';
import { markRelayed, withInbox } from '../protocols/messages/operations.ts';
import { messageText } from '../protocols/messages/wording.ts';
import { hasFinished } from '../protocols/presence/presence.ts';
import type { HookCall } from './call.ts';
import { roomAfter, type Show } from './delivery.ts';
import { hasState } from './identity/membership.ts';
import { Memory } from './memory.ts';
import type { Reply } from './reply.ts';
import { fitting } from '../actions/delivery.ts';
import { readUnread } from '../protocols/messages/unread.ts';

/** The subagents that each main session has seen stop. Only that session can resume them. */
const finished = new Memory('finished', { agents: z.array(z.string()) });
/** What a subagent's lead agent has been told of since that subagent stopped. */
const relayed = new Memory('relayed', { headings: z.array(z.string()) });

const MAX_HEADINGS = 5;

export function rememberFinished({ place, event }: HookCall, agent: string): void {
  const known = finished.read(place, event.session)?.agents ?? [];
  if (!known.includes(agent)) {
    finished.write(place, event.session, { agents: unique([...known, agent]) });
  }
  if (relayed.read(place, agent)?.headings.length) relayed.write(place, agent, { headings: [] });
}

/** Checkpoints are left out: they come all the time, and their task's completion follows them. */
function notRelayed({ place }: HookCall, agent: string): { messages: Message[]; headings: string[] } {
  const team = place.team !== null && hasState(place, agent) ? { ...place, team: place.team } : null;
  const { messages, notifications } = readUnread({ place, agent, team });
  const told = relayed.read(place, agent)?.headings ?? [];
  const headings = notifications
    .filter(({ urgency }) => urgency === 'lead' || urgency === 'teammate')
    .map(({ heading }) => heading);
  return {
    messages: messages.filter(({ isRelayed, isQuiet }) => !isRelayed && !isQuiet),
    headings: unique(headings).filter((heading) => !told.includes(heading)),
  };
}

/** Tells a main session, once, what waits for a subagent of its own that has stopped. That still gets all of it. */
export async function relay(call: HookCall, reply: Reply, show: Show): Promise<void> {
  const { place } = call;
  const isWaitedFor = (name: string): boolean => {
    const { messages, headings } = notRelayed(call, name);
    return messages.length + headings.length > 0;
  };
  const agents = finished.read(place, call.event.session)?.agents ?? [];
  const agent = agents.find((name) => hasFinished(place, name) && isWaitedFor(name));
  if (agent === undefined) return;
  await withInbox(place, agent, (batch) => {
    const room = roomAfter(call, reply) / 2;
    if (room === 0 || !isWaitedFor(agent)) return;
    const popcorn = popcornCommand(place.root);
    const { messages, headings } = notRelayed(call, agent);
    const items = messages.map((message) => ({ message, text: () => messageText(message, room, popcorn) }));
    const chosen = fitting(items, room).map(({ message }) => message);
    const request = `popcorn: your subagent ${agent} has stopped, and messages are waiting for it. Please resume it, or start it again with the output of: popcorn brief ${shellWord(agent)}`;
    const texts = chosen.map((message) => messageText(message, room, popcorn));
    const listed = headings
      .slice(0, MAX_HEADINGS)
      .map((heading) => `For ${agent}: ${heading.replace(/:$/, '.')}`);
    show({ ...reply, context: [...(reply.context ?? []), request, ...texts, ...listed] });
    for (const { id } of chosen) markRelayed(batch, { to: agent, team: place.team }, id);
    const told = relayed.read(place, agent)?.headings ?? [];
    if (headings.length > 0) relayed.write(place, agent, { headings: [...told, ...headings] });
  });
}
