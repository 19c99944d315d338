import { boardAt, findAgent } from '../board/board.ts';
import { factsOf, type Facts } from '../board/facts.ts';
import { agentKey } from '../protocols/names.ts';
import { TEAM_PATH } from '../files/reading/change.ts';
import { MINUTE, SECOND } from '../platform/time.ts';
import { excerpt } from '../platform/words.ts';
import { SNAPSHOT_EVERY, type Recording } from './recording.ts';

export type MomentKind = 'objection' | 'resolution' | 'rotation' | 'stall' | 'nudge';

/** Something that a reviewer would want to jump to. */
export interface Moment {
  readonly t: number;
  readonly kind: MomentKind;
  readonly text: string;
  /** For a stall: who, and the times of its signs of life before and after. */
  readonly silence?: { readonly agent: string; readonly from: number; readonly until: number | null };
}

/** The first time, from `t` on, at which the screen shows what happened at `t`. Files hold whole seconds, and are seen a little later. */
function shownAt(recording: Recording, t: number, file: string, mention: string): number {
  const first = recording.countAt(t - 1);
  const soon = recording.changes.slice(first, recording.countAt(t + 12 * SECOND));
  return (
    soon.find((change) => change.path.includes(file) && 'text' in change && change.text.includes(mention))
      ?.t ?? t
  );
}

function eventsIn(recording: Recording, { session, messages }: Facts, found: Map<string, Moment>): void {
  const add = (
    kind: MomentKind,
    id: string,
    at: number | null | undefined,
    [file, mention]: [string, string],
    text: () => string,
  ): void => {
    const key = `${kind} ${session?.team ?? ''} ${id}`;
    const t = (at ?? -Infinity) - recording.startedAt;
    if (t > -SECOND && !found.has(key)) {
      found.set(key, { t: shownAt(recording, Math.max(0, t), file, mention), kind, text: text() });
    }
  };
  for (const { id, type, status, at, text, resolution } of session?.advice ?? []) {
    if (type !== 'OBJECTION') continue;
    add('objection', id, at, ['ADVICE.md', id], () => `${id}: ${excerpt(text)}`);
    add(
      'resolution',
      id,
      resolution?.at,
      ['ADVICE.md', `${id} — ${status}`],
      () => `${id} ${status}: ${excerpt(resolution?.text ?? '')}`,
    );
  }
  session?.drives.forEach(({ task, driver, at }, index) => {
    const before = session.drives[index - 1];
    const seenAt =
      at ??
      session.log.headers.findLast((header) => header.task === task && header.driver === driver)?.seenAt;
    if (before) {
      add(
        'rotation',
        `${task} ${driver}`,
        seenAt,
        [at === null ? 'LOG.md' : 'events.jsonl', driver],
        () => `${driver} drives ${task}, after ${before.driver}`,
      );
    }
  });
  for (const { id, at, to, category, text } of messages) {
    if (category === 'NUDGE') add('nudge', id, at, ['inbox', id], () => `to ${to}: ${excerpt(text)}`);
  }
}

/** The silences that are long enough to be stalls, from each agent's signs of life. */
function silences(
  recording: Recording,
  heard: Map<string, Set<number>>,
  idleAfter: number,
): NonNullable<Moment['silence']>[] {
  const end = recording.startedAt + recording.duration;
  return [...heard].flatMap(([agent, times]) =>
    [...times]
      .sort((a, b) => a - b)
      .flatMap((from, index, all) => {
        const until = all[index + 1] ?? null;
        return (until ?? end) - from > idleAfter && (until ?? end) > recording.startedAt
          ? [{ agent, from, until }]
          : [];
      }),
  );
}

/** The board's own verdict decides: an agent that is rightly waiting has not stalled. */
function stallIn(
  recording: Recording,
  silence: NonNullable<Moment['silence']>,
  idleAfter: number,
): Moment | null {
  const { startedAt, duration } = recording;
  const [start, end] = [
    Math.max(0, silence.from + idleAfter - startedAt),
    Math.min(duration, (silence.until ?? Infinity) - startedAt - 1),
  ];
  const isStalled = (t: number): string | null => {
    const agent = findAgent(boardAt(recording.filesAt(t), startedAt + t), silence.agent);
    return agent?.isExpected && (agent.liveness === 'idle' || agent.liveness === 'stale') ? agent.name : null;
  };
  // Something may fall due during the silence, and only then does waiting turn into a stall.
  const step = Math.max(idleAfter / 2, (end - start) / 8);
  for (let t = start; t <= end; t += step) {
    const agent = isStalled(t);
    if (agent !== null) {
      return { t: Math.ceil(t), kind: 'stall', text: `${agent} went idle`, silence: { ...silence, agent } };
    }
  }
  return null;
}

/** The number of changes after which each team is last on show. */
export function teamEnds({ changes }: Recording): number[] {
  return [
    ...changes.flatMap(({ path }, index) => (path === TEAM_PATH && index > 0 ? [index] : [])),
    changes.length,
  ];
}

/** Finds the key moments. It pauses after each piece of work with the share done, so that a console stays responsive. */
export function* findMoments(recording: Recording): Generator<number, Moment[]> {
  const found = new Map<string, Moment>();
  const heard = new Map<string, Set<number>>();
  const total = recording.changes.length;
  // First the snapshots, which every seek needs.
  for (let count = 0; count < total; count += SNAPSHOT_EVERY * 10) {
    recording.filesAfter(Math.min(total, count + SNAPSHOT_EVERY * 10));
    yield 0;
  }
  // Often enough that the edit log's window and the heartbeats' half hour drop nothing in between.
  const stops = new Set(teamEnds(recording));
  for (let count = SNAPSHOT_EVERY * 2; count < total; count += SNAPSHOT_EVERY * 2) stops.add(count);
  for (let t = 0; t < recording.duration; t += Math.max(20 * MINUTE, recording.duration / 500)) {
    stops.add(recording.countAt(t));
  }
  let idleAfter = Infinity;
  for (const count of [...stops].sort((a, b) => a - b)) {
    const facts = factsOf(recording.filesAfter(count));
    eventsIn(recording, facts, found);
    idleAfter = facts.thresholds.idleMinutes * MINUTE;
    for (const { name } of facts.members) {
      const times = heard.get(agentKey(name)) ?? new Set();
      heard.set(agentKey(name), times);
      for (const run of facts.signs.get(agentKey(name)) ?? []) for (const { at } of run) times.add(at);
    }
    yield count / Math.max(1, total) / 2;
  }
  const moments = [...found.values()];
  const candidates = silences(recording, heard, idleAfter).sort((a, b) => a.from - b.from);
  for (const [index, silence] of candidates.entries()) {
    const stall = stallIn(recording, silence, idleAfter);
    if (stall) moments.push(stall);
    yield 0.5 + index / candidates.length / 2;
  }
  return moments.sort((a, b) => a.t - b.t);
}

export function allMoments(
  recording: Recording,
  onProgress: (share: number) => void = () => undefined,
): Moment[] {
  for (const search = findMoments(recording); ;) {
    const step = search.next();
    if (step.done) return step.value;
    onProgress(step.value);
  }
}
