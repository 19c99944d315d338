import { count, shellWord } from '../../platform/words.ts';
import { awaitsAck, POPCORN, type Message } from './messages.ts';
import type { News } from './news.ts';

// An agent's words are quoted line by line, so that they cannot pass for ours or for another message.

function quoted(text: string, room: number, rest: string): string {
  const whole = `> ${text.trim().replace(/\r\n?|\n/g, '\n> ')}`;
  return whole.length > room ? `${whole.slice(0, Math.max(0, room))}…\n${rest}` : whole;
}

/** Room for the lines around a quotation. */
const FRAME = 500;

/** A message as its recipient reads it. `popcorn` is how that agent runs us. */
export function messageText(message: Message, room = Infinity, popcorn = 'popcorn'): string {
  const { id, from, to, category, text, about } = message;
  const as = `--as ${shellWord(to)}`;
  const lines = [
    `${category} for ${to} from ${from}${about === null ? '' : `, about ${about}`} (${id}):`,
    quoted(text, room - FRAME, `Read the rest with: ${popcorn} agent inbox --all ${as}`),
  ];
  const ack = `${popcorn} agent ack ${id} ${as}`;
  if (awaitsAck(message)) lines.push(`You must acknowledge this: ${ack}`);
  else if (from !== POPCORN && category === 'NUDGE') lines.push(`Reply, or acknowledge it: ${ack}`);
  return lines.join('\n');
}

/** As much of the news as fits in `room` characters: objections first, and then the latest. */
export function newsTexts(news: readonly News[], room: number): string[] {
  const most = Math.max(1, Math.floor(room / (FRAME + 200)));
  const advice = news
    .filter(({ kind }) => kind === 'advice')
    .sort((a, b) => Number(b.wakes) - Number(a.wakes));
  const kept = new Set([...advice, ...news.filter(({ kind }) => kind !== 'advice').reverse()].slice(0, most));
  const texts = news
    .filter((item) => kept.has(item))
    .map(({ heading, quote, request }) => {
      const quotation = quote && quoted(quote, room / kept.size - FRAME, "The rest is in the team's files.");
      return [heading, quotation, request].filter(Boolean).join('\n');
    });
  const leftOut = news.length - kept.size;
  return leftOut === 0
    ? texts
    : [...texts, `Read ADVICE.md and your task's chat for ${count(leftOut, 'more item')}.`];
}
