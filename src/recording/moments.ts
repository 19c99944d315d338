import { boardAt, type Board } from '../board/board.ts';
import { episodesOf, episodeText, type Episode } from '../board/episodes.ts';
import { TEAM_PATH } from '../files/reading/change.ts';
import { unique } from '../platform/lists.ts';
import { MINUTE, SECOND } from '../platform/time.ts';
import { excerpt } from '../platform/words.ts';
import { agentKey } from '../protocols/names.ts';
import { payloadText } from '../protocols/pairing/formats/events.ts';
import { escalationsOf } from '../protocols/pairing/rules/escalations.ts';
import type { Session } from '../protocols/pairing/session.ts';
import type { Recording } from './recording.ts';
import { HeartbeatCollector, stallIn } from './stalls.ts';

export type MomentKind =
  | 'objection'
  | 'advice'
  | 'resolution'
  | 'submission'
  | 'approval'
  | 'flag'
  | 'escalation'
  | 'rotation'
  | 'stall'
  | 'nudge';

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

/** The longest that a recorder takes to see a change, as where it has to poll. */
const LATEST_SEEN = 12 * SECOND;
const SHORTEST_PROMPT = 30 * SECOND;

export function episodeKey({ kind, agent, start }: Episode): string {
  return `${kind} ${agentKey(agent)} ${start}`;
}

function adviceIn({ advice }: Session): Happening[] {
  return advice.flatMap(({ id, type, status, at, text, resolution }): Happening[] => [
    {
      kind: type === 'OBJECTION' ? 'objection' : 'advice',
      at,
      file: 'ADVICE.md',
      mention: id,
      text: `${id}: ${excerpt(text)}`,
    },
    {
      kind: 'resolution',
      at: resolution?.at,
      file: 'ADVICE.md',
      mention: `${id} — ${status}`,
      text: `${id} ${status}: ${excerpt(resolution?.text ?? '')}`,
    },
  ]);
}

/** The events that are moments, each with its kind and the field that has its words. */
const STATEMENTS: Partial<Record<string, readonly [MomentKind, string]>> = {
  submit: ['submission', 'note'],
  approve: ['approval', 'note'],
  flag: ['flag', 'text'],
};

function statementsIn(session: Session): Happening[] {
  const file = 'events.jsonl';
  const said = session.events.flatMap((event): Happening[] => {
    const { name, at, task, agent, payload } = event;
    const last =
      name === 'last_review' && (['approval', 'objection'] as const).find((each) => each === payload.stage);
    const [kind, field = 'text'] = last
      ? [last]
      : Object.hasOwn(STATEMENTS, name)
        ? (STATEMENTS[name] ?? [])
        : [];
    const text = `${task ?? 'the whole change'}, by ${agent ?? ''}: ${excerpt(payloadText(event, field))}`;
    return kind ? [{ kind, at, file, mention: `"event":"${name}"`, text: text.replace(/: $/, '') }] : [];
  });
  const escalations = escalationsOf(session).map(({ task, by, at, text }): Happening => ({
    kind: 'escalation',
    at,
    file: 'back-forth.md',
    mention: `from=${by}`,
    text: `${task}, by ${by}: ${excerpt(text)}`,
  }));
  return [...said, ...escalations];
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
      mention: at === null ? driver : `"task":"${task}","agent":"${driver}"`,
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
  return session
    ? [...adviceIn(session), ...statementsIn(session), ...rotationsIn(session), ...nudges]
    : nudges;
}

/** The moment at which the screen first shows it. Files hold whole seconds, and are seen a little later. */
function shownAt(recording: Recording, { at, file, mention }: Happening): number | undefined {
  const moments = typeof at === 'number' ? recording.clock.momentsReading(at) : [];
  for (const t of moments) {
    const soon = recording.changes.slice(recording.countAt(t - 1), recording.countAt(t + LATEST_SEEN));
    const change = soon.find(
      (each) => each.path.includes(file) && 'text' in each && each.text.includes(mention),
    );
    if (change) return settledAt(recording, change.t);
  }
  const t = moments.find((each) => each <= recording.duration);
  return t === undefined ? t : settledAt(recording, t, 2 * SECOND);
}

/** One command writes several files, which the recorder may see one after another. */
function settledAt(recording: Recording, t: number, within = SECOND / 4): number {
  return Math.max(t, recording.changes[recording.countAt(t + within) - 1]?.t ?? t);
}

/** The same for a prompt, a failure or an exit, which a hook or a probe reports a little after its start. */
function episodeShownAt(recording: Recording, episode: Episode): number | undefined {
  const start = recording.clock.momentsReading(episode.start).find((each) => each <= recording.duration);
  if (start === undefined) return undefined;
  const soon = recording.changes.slice(recording.countAt(start - 1), recording.countAt(start + LATEST_SEEN));
  const isShown = (t: number): boolean => {
    const board = boardAt(recording.filesAfter(recording.countAt(t)), recording.clock.readingAt(t));
    return episodesOf(board, board).some(
      ({ kind, agent, end }) => kind === episode.kind && agent === episode.agent && end === null,
    );
  };
  return episode.kind === 'stall' ? start : (unique(soon.map(({ t }) => t)).find(isShown) ?? start);
}

/** A prompt that was answered at once held nothing up. */
function isWorthSeeing({ kind, reason, start, end }: Episode): boolean {
  return reason !== 'silent' && (kind !== 'prompt' || end === null || end - start >= SHORTEST_PROMPT);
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
      const { kind, text, at } = happening;
      const t = shownAt(recording, happening);
      if (t !== undefined) found.set(`${kind} ${text} ${at ?? ''}`, { t, kind, text, team: files.team });
    }
    for (const episode of episodesOf(board, board).filter(isWorthSeeing)) {
      const t = episodeShownAt(recording, episode);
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
