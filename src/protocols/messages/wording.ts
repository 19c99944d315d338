import { quoted, shellWord } from '../../platform/words.ts';
import { awaitsAck, isLeadsNudge, POPCORN, type Message } from './messages.ts';
import type { Notification } from './notifications.ts';

function quotedWithin(text: string, room: number, whereRestIs: string): string {
  const whole = quoted(text);
  if (whole.length <= room) return whole;
  return `${whole.slice(0, Math.max(0, room))}…\nThat is the first ${room} of its ${whole.length} characters. ${whereRestIs}`;
}

const ANSWER_IN_WORDS =
  'Answer in the words that end this turn, which the lead is shown. No command is needed.';

/** Room for the lines around a quotation. */
const FRAME = 500;

/** A message as its recipient reads it. `popcorn` is how that agent runs us. Only hooks hear how a turn ends. */
export function messageText(message: Message, room = Infinity, popcorn = 'popcorn', hasHooks = true): string {
  const { id, from, to, category, text, about } = message;
  const as = `--as ${shellWord(to)}`;
  const lines = [
    `${category} for ${to} from ${from}${about === null ? '' : `, about ${about}`} (${id}):`,
    quotedWithin(text, room - FRAME, `Read the rest with: ${popcorn} agent inbox --all ${as}`),
  ];
  const ack = `${popcorn} agent ack ${id} ${as}`;
  if (awaitsAck(message)) lines.push(`You must acknowledge this: ${ack}`);
  else if (isLeadsNudge(message) && hasHooks) lines.push(ANSWER_IN_WORDS);
  else if (isLeadsNudge(message) && message.task !== null) {
    lines.push(`To answer, add to your next command: ${popcorn} pair ${as} say "@lead …"`);
  } else if (from !== POPCORN && category === 'NUDGE') lines.push(`Reply, or acknowledge it: ${ack}`);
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
