import { hasLiveHooks } from '../clients/speaker.ts';
import { readText } from '../files/read.ts';
import { attempt } from '../platform/errors.ts';
import { unique } from '../platform/lists.ts';
import { teamFolder } from '../platform/project.ts';
import { count, quoted } from '../platform/words.ts';
import { popcornCommand } from '../protocols/launcher.ts';
import type { Message, Route } from '../protocols/messages/messages.ts';
import type { Notification } from '../protocols/messages/notifications.ts';
import { markDelivered, withInbox } from '../protocols/messages/operations.ts';
import { isStillUnread, readUnread, type Reader, type Unread } from '../protocols/messages/unread.ts';
import { messageText, notificationText } from '../protocols/messages/wording.ts';
import { readSession } from '../protocols/pairing/operations/team-write.ts';
import { retroOf } from '../protocols/pairing/rules/notes.ts';
import { END_TURN, whatNext } from '../protocols/pairing/rules/what-next.ts';
import type { Team } from '../protocols/pairing/teams.ts';
import { isTeammate } from '../protocols/names.ts';

// The one way in which an agent is given what waits for it, by a hook or in the answer to `pair`.

export interface Occasion {
  readonly route: Route;
  /** How many characters the client will pass on whole. */
  readonly room: number;
  /** What the agent has been given by other means: the keys of notifications, and the IDs of messages. */
  readonly has?: (key: string) => boolean;
  /** Whether to say what comes next. Left out, it is said if anything else is. */
  readonly saysNext?: boolean;
  readonly isThorough?: boolean;
}

/** Less is not worth a part of a diff, or of what the checks printed. */
const MIN_ATTACHMENT = 600;
const MAX_OUTPUT = 5000;
/** For the lines around an attachment. */
const FRAME = 400;

interface Item {
  readonly message?: Message;
  readonly notification?: Notification;
  readonly text: (room: number) => string;
}

/** In order, whole items while they fit. The rest wait for the next delivery, and only one that fits none is cut. */
export function fitting<Each extends Item>(items: readonly Each[], room: number): Each[] {
  const chosen: Each[] = [];
  let used = 0;
  for (const item of items) {
    used += item.text(room).length + 2;
    if (used > room && chosen.length > 0) break;
    chosen.push(item);
  }
  return chosen;
}

/** An agent that joins commands may do what a message asks before it is given the message. */
function isMet({ category }: Message, session: Unread['session'], agent: string): boolean {
  return category === 'RETRO' && !!session && retroOf(session, agent) !== null;
}

function itemsOf(
  { place, team, agent }: Reader,
  { messages, notifications, session }: Unread,
  { has, route }: Occasion,
): Item[] {
  const folder = team && `${team.root}/${teamFolder(team.team)}`;
  const told = notifications
    .filter(({ key }) => !has?.(key))
    .map((notification) => ({
      notification,
      text: (room: number) => notificationText(notification, room, folder ?? ''),
    }));
  const sent = messages
    .filter((message) => !has?.(message.id) && !isMet(message, session, agent))
    .map((message) => ({
      message,
      text: (room: number) =>
        messageText(
          message,
          room,
          popcornCommand(place.root),
          route === 'hook' || hasLiveHooks(place, agent),
        ),
    }));
  const isFirst = ({ notification }: (typeof told)[number]): boolean => notification.comesFirst === true;
  return [...told.filter(isFirst), ...sent, ...told.filter((item) => !isFirst(item))];
}

function checksOutput({ root, team }: Team, { file }: Notification, room: number): string {
  const path = `${teamFolder(team)}/${file}`;
  const output = (attempt(() => readText(root, path)) ?? '').trim();
  if (output === '') return 'They printed nothing.';
  const whole = quoted(output);
  const length = Math.min(room, MAX_OUTPUT);
  if (whole.length <= length) return `They printed:\n${whole}`;
  const end = length < MIN_ATTACHMENT ? '' : `. It ends:\n${whole.slice(-length).replace(/^.*\n/, '')}`;
  return `What they printed is in ${root}/${path}${end}`;
}

interface Attachments {
  readonly texts: readonly string[];
  readonly markShown: () => void;
}

async function attachmentsOf(
  team: Team,
  agent: string,
  told: readonly Notification[],
  room: number,
): Promise<Attachments> {
  const texts: string[] = [];
  const marks: (() => void)[] = [];
  const left = (): number => room - texts.join('\n\n').length - FRAME;
  const failure = told.findLast(({ brings }) => brings === 'output');
  if (failure) texts.push(checksOutput(team, failure, left()));
  for (const task of unique(told.flatMap((each) => (each.brings === 'code' ? (each.task ?? []) : [])))) {
    const { unseenCode } = await import('./unseen-code.ts');
    const shown = await unseenCode(team, agent, task, left() < MIN_ATTACHMENT ? 0 : left());
    if (shown.text !== '') texts.push(shown.text);
    marks.push(shown.markShown);
  }
  return { texts, markShown: () => marks.forEach((mark) => mark()) };
}

function nextLine({ team, agent }: Reader, { session }: Unread, isAfterTexts: boolean): string[] {
  if (team === null) return [];
  const next = whatNext(session ?? readSession(team), agent);
  const isOpen = next === END_TURN && isAfterTexts;
  return [
    `Next: ${isOpen ? 'Act on that only if it needs something from you, and then end your turn.' : next}`,
  ];
}

/** Shows what waits for the agent, as far as it fits, and then notes it as given, so a killed process spends nothing. */
export async function deliver(
  reader: Reader,
  occasion: Occasion,
  show: (texts: string[]) => void,
): Promise<void> {
  const { place, team, agent } = reader;
  const { route, has, saysNext } = occasion;
  const unread = readUnread(reader, occasion);
  const items = itemsOf(reader, unread, occasion);
  // What the lead asks for in so many words comes before any step of ours.
  const isLed = items.some(({ message }) => message?.category === 'NUDGE' && !isTeammate(message.from));
  const next = (saysNext ?? items.length > 0) && !isLed ? nextLine(reader, unread, items.length > 0) : [];
  if (unread.messages.length === 0 && unread.markGiven === null) {
    if (next.length > 0) show(next);
    return;
  }

  const room = Math.max(occasion.room / 2, occasion.room - next.join('').length);
  const chosen = fitting(items, room);
  const texts = chosen.map((item) => item.text(room));
  const told = chosen.flatMap(({ notification }) => notification ?? []);
  const attached = team && (await attachmentsOf(team, agent, told, room - texts.join('\n\n').length));
  const waiting = items.length - chosen.length;
  const rest = `${count(waiting, 'more message')} did not fit. To read on: ${team ? 'pair' : 'popcorn agent inbox'}`;
  const isNew = (line: string): boolean => !texts.some((text) => text.endsWith(line.replace(/^Next: /, '')));
  const all = [...texts, ...(attached?.texts ?? []), ...(waiting > 0 ? [rest] : next.filter(isNew))];

  await withInbox(place, agent, (batch) => {
    const met = unread.messages.filter((message) => isMet(message, unread.session, agent));
    const sent = [...chosen.flatMap(({ message }) => message ?? []), ...met];
    // A hook that ran beside this one may have got there first.
    if (!isStillUnread(reader, sent, told)) return;
    if (all.length > 0) show(all);
    for (const message of sent) markDelivered(batch, { ...message, to: agent }, route);
    for (const message of unread.messages.filter(({ id }) => has?.(id))) {
      markDelivered(batch, { ...message, to: agent }, 'brief');
    }
    const known = unread.notifications.filter(({ key }) => has?.(key));
    unread.markGiven?.(
      batch,
      [...known, ...told].map(({ key }) => key),
    );
    attached?.markShown();
  });
}
