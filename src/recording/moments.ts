import { boardAt, type Board } from '../board/board.ts';
import { episodesOf, episodeText, type Episode } from '../board/episodes.ts';
import { TEAM_PATH } from '../files/reading/change.ts';
import { MINUTE, SECOND } from '../platform/time.ts';
import { excerpt } from '../platform/words.ts';
import { agentKey } from '../protocols/names.ts';
import type { Session } from '../protocols/pairing/session.ts';
import type { Recording } from './recording.ts';
import { HeartbeatCollector, stallIn } from './stalls.ts';

export type MomentKind = 'objection' | 'resolution' | 'rotation' | 'stall' | 'nudge';

/** Something that a reviewer would want to jump to. */
export interface Moment {
  readonly t: number;
  readonly kind: MomentKind;
  readonly text: string;
  readonly team: string | null;
  /** For a stall, which may also be a prompt, a failure or an exit. */
  readonly episode?: Episode;
}

/** A moment as the files tell it: by the time of day, and with what its change to `file` holds. */
interface Happening extends Pick<Moment, 'kind' | 'text'> {
  readonly at: number | null | undefined;
  readonly file: string;
  readonly mention: string;
}

export function episodeKey({ kind, agent, start }: Episode): string {
  return `${kind} ${agentKey(agent)} ${start}`;
}

function objectionsIn({ advice }: Session): Happening[] {
  return advice
    .filter(({ type }) => type === 'OBJECTION')
    .flatMap(({ id, status, at, text, resolution }): Happening[] => [
      { kind: 'objection', at, file: 'ADVICE.md', mention: id, text: `${id}: ${excerpt(text)}` },
      {
        kind: 'resolution',
        at: resolution?.at,
        file: 'ADVICE.md',
        mention: `${id} — ${status}`,
        text: `${id} ${status}: ${excerpt(resolution?.text ?? '')}`,
      },
    ]);
}

function rotationsIn({ drives, log }: Session): Happening[] {
  const headerTimes = new Map(
    log.headers.map(({ task, driver, seenAt }) => [`${task} ${driver ?? ''}`, seenAt]),
  );
  return drives
    .slice(1)
    .map(({ task, driver, at }, before) => ({
      kind: 'rotation',
      at: at ?? headerTimes.get(`${task} ${driver}`),
      file: at === null ? 'LOG.md' : 'events.jsonl',
      mention: driver,
      text: `${driver} drives ${task}, after ${drives[before]?.driver ?? ''}`,
    }));
}

function happeningsOn({ session, messages }: Board): Happening[] {
  const nudges = messages
    .filter(({ category }) => category === 'NUDGE')
    .map(({ id, at, to, text }): Happening => ({
      kind: 'nudge',
      at,
      file: 'inbox',
      mention: id,
      text: `to ${to}: ${excerpt(text)}`,
    }));
  return session ? [...objectionsIn(session), ...rotationsIn(session), ...nudges] : nudges;
}

/** The moment at which the screen first shows it. Files hold whole seconds, and are seen a little later. */
function shownAt(recording: Recording, { at, file, mention }: Happening): number | undefined {
  const moments = typeof at === 'number' ? recording.clock.momentsReading(at) : [];
  for (const t of moments) {
    const soon = recording.changes.slice(recording.countAt(t - 1), recording.countAt(t + 12 * SECOND));
    const change = soon.find(
      (each) => each.path.includes(file) && 'text' in each && each.text.includes(mention),
    );
    if (change) return change.t;
  }
  return moments.find((t) => t <= recording.duration);
}

/** The number of changes after which each team is last on show. */
export function teamEnds({ changes }: Recording): number[] {
  return [
    ...changes.flatMap(({ path }, index) => (path === TEAM_PATH && index > 0 ? [index] : [])),
    changes.length,
  ];
}

/** The time of day just before the change that follows the first `count`. */
export function timeAfter({ changes, clock, duration }: Recording, count: number): number {
  return clock.readingAt(changes[count]?.t ?? duration);
}

/** Often enough that the edit log's window and the heartbeats' half hour drop nothing in between. */
function stopsIn(recording: Recording): number[] {
  const { changes, duration } = recording;
  const stops = new Set<number>();
  for (let count = 0; count < changes.length; count += 2000) stops.add(count);
  for (let t = 0; t < duration; t += Math.max(20 * MINUTE, duration / 500)) stops.add(recording.countAt(t));
  return [...stops];
}

function stallMoment(t: number, team: string | null, episode: Episode): Moment {
  return { t, kind: 'stall', team, episode, text: `${episode.agent} ${excerpt(episodeText(episode))}` };
}

/** Finds the key moments. It pauses after each piece of work with the share done, so that a console stays responsive. */
export function* findMoments(recording: Recording): Generator<number, Moment[]> {
  const found = new Map<string, Moment>();
  const heartbeats = new HeartbeatCollector();
  const ends = new Set(teamEnds(recording));
  const total = Math.max(1, recording.changes.length);
  for (const count of [...new Set([...stopsIn(recording), ...ends])].sort((a, b) => a - b)) {
    const files = recording.filesAfter(count);
    heartbeats.noteRecent(files);
    yield count / total / 2;
    if (!ends.has(count)) continue;
    const board = boardAt(files, timeAfter(recording, count));
    heartbeats.noteAll(board);
    for (const happening of happeningsOn(board)) {
      const { kind, mention, text, at } = happening;
      const t = shownAt(recording, happening);
      if (t !== undefined) found.set(`${kind} ${mention} ${at ?? ''}`, { t, kind, text, team: files.team });
    }
    for (const episode of episodesOf(board, board).filter(({ reason }) => reason !== 'silent')) {
      const t = recording.clock.momentsReading(episode.start).find((each) => each <= recording.duration);
      if (t !== undefined) found.set(episodeKey(episode), stallMoment(t, files.team, episode));
    }
  }

  const silences = heartbeats.silences(recording);
  for (const [index, silence] of silences.entries()) {
    const search = stallIn(recording, silence, heartbeats.idleAfter);
    let step = search.next();
    for (; !step.done; step = search.next()) yield 0.5 + index / silences.length / 2;
    const stall = step.value;
    if (stall) found.set(episodeKey(stall.episode), stallMoment(stall.t, stall.team, stall.episode));
    yield 0.5 + index / silences.length / 2;
  }
  return [...found.values()].sort((a, b) => a.t - b.t);
}

export function allMoments(
  recording: Recording,
  onProgress: (share: number) => void = () => undefined,
): Moment[] {
  const search = findMoments(recording);
  let step = search.next();
  for (; !step.done; step = search.next()) onProgress(step.value);
  return step.value;
}
