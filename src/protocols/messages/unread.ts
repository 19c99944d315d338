import { statSync } from 'node:fs';
import { join } from 'node:path';
import type { Batch } from '../../files/batch.ts';
import type { Place } from '../../files/reading/load.ts';
import { attempt } from '../../platform/errors.ts';
import { unique } from '../../platform/lists.ts';
import { teamFolder } from '../../platform/project.ts';
import { isoMillis, parseTime } from '../../platform/time.ts';
import { isTeammate } from '../names.ts';
import { changeGiven, readGiven } from '../pairing/operations/given.ts';
import { readSession } from '../pairing/operations/team-write.ts';
import { isFinished } from '../pairing/rules/tasks.ts';
import type { Session } from '../pairing/session.ts';
import type { Team } from '../pairing/teams.ts';
import { inboxPath, wakes, type Message } from './messages.ts';
import { notificationsFor, URGENCIES, type Notification, type Urgency } from './notifications.ts';
import { deliverable, withInbox } from './operations.ts';
import { readQueue } from './queue.ts';
import { Code } from '../code/code.ts';
import { loadJournal } from '../code/files.ts';

export interface Reader {
  readonly place: Place;
  readonly agent: string;
  /** The open team, when the agent belongs to it. */
  readonly team: Team | null;
}

/** All that waits for one agent. */
export interface Unread {
  readonly messages: readonly Message[];
  readonly notifications: readonly Notification[];
  /** A message is being typed into its pane, and joins these if that fails. */
  readonly hasMoreLater: boolean;
  /** Null where the team's files had not changed, and so were not read. */
  readonly session: Session | null;
  /** Adds to a batch that the notifications with these keys were given. Null when there is nothing to note. */
  readonly markGiven: ((batch: Batch, keys: readonly string[]) => void) | null;
}

const NOTHING: Unread = {
  messages: [],
  notifications: [],
  hasMoreLater: false,
  session: null,
  markGiven: null,
};

/** Changes with whatever may be worth telling. Advice and checkpoints that are written by hand have no event. */
export function stampFor(team: Team, agent: string): string {
  const own = ['events.jsonl', 'ADVICE.md', 'LOG.md'].map((name) => `${teamFolder(team.team)}/${name}`);
  return [...own, inboxPath(team, agent)]
    .map((path) => attempt(() => statSync(join(team.root, path), { throwIfNoEntry: false })))
    .map((stats) => `${stats?.size ?? 0}:${stats?.mtimeMs ?? 0}`)
    .join(' ');
}

/** An agent that joins late is not told the story of every task that is over. */
function isHistory(session: Session, { task, isStanding }: Notification): boolean {
  const isRecent = session.drives.slice(-2).some((drive) => drive.task === task);
  return !isStanding && !isRecent && isFinished(session.task(task)?.status);
}

function settled(team: Team, agent: string, notification: Notification): Notification {
  if (notification.urgency !== 'unseen code') return notification;
  const task = { id: notification.task ?? '', navigator: agent };
  const hasUnseen = attempt(() => new Code(loadJournal(team), null).unseen(task)?.files.length);
  return { ...notification, urgency: hasUnseen ? 'teammate' : 'quiet' };
}

/** An inbox that cannot be read keeps no objection from being heard. The board says what is wrong with it. */
function inInbox(place: Place, agent: string): Unread {
  const queued = attempt(() => readQueue(place, agent)) ?? [];
  const messages = deliverable(queued);
  return { ...NOTHING, messages, hasMoreLater: queued.length > messages.length };
}

/** While nothing is new, this costs one small read. `isThorough` also finds a chat message that was written by hand. */
export function readUnread({ place, agent, team }: Reader, { isThorough = false } = {}): Unread {
  if (team === null) return inInbox(place, agent);
  const given = readGiven(team, agent);
  // Taken before the files are read, so that a change in between is read again.
  const stamp = stampFor(team, agent);
  if (given.stamp === stamp && !isThorough) return NOTHING;
  const inbox = inInbox(place, agent);
  const session = readSession(team);
  const known = new Set(given.keys);
  const fresh = notificationsFor(session, agent).filter(({ key }) => !known.has(key));
  const past = new Set(given.stamp === null ? fresh.filter((each) => isHistory(session, each)) : []);
  const notifications = fresh.filter((each) => !past.has(each)).map((each) => settled(team, agent, each));
  const markGiven = (batch: Batch, keys: readonly string[]): void => {
    const isAll =
      inbox.messages.length === 0 &&
      !inbox.hasMoreLater &&
      notifications.every(({ key }) => keys.includes(key));
    changeGiven(batch, team, agent, (before) => ({
      keys: unique([...before.keys, ...[...past].map(({ key }) => key), ...keys]),
      stamp: isAll ? stamp : '',
    }));
  };
  return {
    ...inbox,
    notifications,
    session,
    markGiven: given.stamp === stamp && fresh.length === 0 ? null : markGiven,
  };
}

/** For a caller that now holds the lock of the agent's inbox. */
export function isStillUnread(
  { place, agent, team }: Reader,
  messages: readonly Message[],
  notifications: readonly Notification[],
): boolean {
  const queued = messages.length > 0 ? readQueue(place, agent).map(({ id }) => id) : [];
  const given = team ? readGiven(team, agent).keys : [];
  return (
    messages.every(({ id }) => queued.includes(id)) && !notifications.some(({ key }) => given.includes(key))
  );
}

/** The best reason that there is to give the agent a turn. Null when nothing waits. */
export function urgencyOf({
  messages,
  notifications,
}: Pick<Unread, 'messages' | 'notifications'>): Urgency | null {
  const ofMessage = (message: Message): Urgency => {
    if (!wakes(message)) return 'quiet';
    return isTeammate(message.from) ? 'teammate' : 'lead';
  };
  const found = [...messages.map(ofMessage), ...notifications.map(({ urgency }) => urgency)];
  return URGENCIES.find((urgency) => found.includes(urgency)) ?? null;
}

export function remindedAt(team: Team, agent: string, key: string): number | null {
  return parseTime(readGiven(team, agent).reminders[key]);
}

export function noteReminder(team: Team, agent: string, key: string): Promise<void> {
  return withInbox(team, agent, (batch) =>
    changeGiven(batch, team, agent, ({ reminders }) => ({
      reminders: { ...reminders, [key]: isoMillis(Date.now()) },
    })),
  );
}
