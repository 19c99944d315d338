import { quoted, shellWord } from '../../platform/words.ts';
import { awaitsAck, POPCORN, type Message } from './messages.ts';
import type { Notification } from './notifications.ts';

function quotedWithin(text: string, room: number, whereRestIs: string): string {
  const whole = quoted(text);
  if (whole.length <= room) return whole;
  return `${whole.slice(0, Math.max(0, room))}…\nThat is the first ${room} of its ${whole.length} characters. ${whereRestIs}`;
}

/** Room for the lines around a quotation. */
const FRAME = 500;

/** A message as its recipient reads it. `popcorn` is how that agent runs us. */
export function messageText(message: Message, room = Infinity, popcorn = 'popcorn'): string {
  const { id, from, to, category, text, about } = message;
  const as = `--as ${shellWord(to)}`;
  const lines = [
    `${category} for ${to} from ${from}${about === null ? '' : `, about ${about}`} (${id}):`,
    quotedWithin(text, room - FRAME, `Read the rest with: ${popcorn} agent inbox --all ${as}`),
  ];
  const ack = `${popcorn} agent ack ${id} ${as}`;
  if (awaitsAck(message)) lines.push(`You must acknowledge this: ${ack}`);
  else if (from !== POPCORN && category === 'NUDGE') lines.push(`Reply, or acknowledge it: ${ack}`);
  return lines.join('\n');
}

/** `folder` is the team's. */
export function notificationText(
  { heading, quote, file }: Notification,
  room: number,
  folder: string,
): string {
  if (quote.trim() === '') return heading.replace(/:$/, '.');
  return `${heading}\n${quotedWithin(quote, room - FRAME, `Read the rest in ${folder}/${file}`)}`;
}

/** For an agent that popcorn did not start, and that so has no `pair` on its PATH. */
export function pairMeaning(popcorn: string, agent: string): string {
  return `For \`pair\`, type: ${popcorn} pair --as ${shellWord(agent)}`;
}
