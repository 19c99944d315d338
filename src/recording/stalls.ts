import { boardAt, findAgent } from '../board/board.ts';
import type { Episode } from '../board/episodes.ts';
import type { Facts } from '../board/facts.ts';
import type { Files } from '../files/reading/files.ts';
import { gapsBetween } from '../platform/spans.ts';
import { MINUTE } from '../platform/time.ts';
import { agentKey } from '../protocols/names.ts';
import { editsOf } from '../protocols/pairing/formats/edits.ts';
import { editLogOf } from '../protocols/pairing/session.ts';
import { presencesOf } from '../protocols/presence/presence.ts';
import type { Recording } from './recording.ts';

// Files forget old edits and heartbeats, and a recording does not. So it can tell the stalls of agents
// without hooks through the whole of a long session.

/** A time without a heartbeat that is long enough to be a stall. */
export interface Silence {
  readonly agent: string;
  readonly start: number;
  readonly end: number | null;
}

/** Gathers each agent's heartbeats while a recording is played through. */
export class HeartbeatCollector {
  readonly #times = new Map<string, Set<number>>();
  #idleAfter = Infinity;

  get idleAfter(): number {
    return this.#idleAfter;
  }

  /** Notes those that the files will forget. Its cost does not grow with the session. */
  noteRecent(files: Files): void {
    for (const { agent, at } of editsOf(editLogOf(files))) this.#note(agent, at);
    for (const { heartbeats } of presencesOf(files)) {
      for (const { agent, at } of heartbeats) this.#note(agent, at);
    }
  }

  noteAll({ members, heartbeats, thresholds }: Facts): void {
    this.#idleAfter = thresholds.idleMinutes * MINUTE;
    for (const { name } of members) {
      for (const run of heartbeats.get(agentKey(name)) ?? []) for (const { at } of run) this.#note(name, at);
    }
  }

  /** Those that reach into the recording, in order of their start. */
  silences({ clock, duration }: Recording): Silence[] {
    const last = clock.readingAt(duration);
    const all = [...this.#times].flatMap(([agent, times]) => {
      const heartbeats = [...times].sort((a, b) => a - b).map((at) => ({ start: at, end: at }));
      return gapsBetween(heartbeats, this.#idleAfter + 1)
        .filter(
          ({ start, end }) => start !== -Infinity && (end !== Infinity || last - start > this.#idleAfter),
        )
        .map(({ start, end }) => ({ agent, start, end: end === Infinity ? null : end }));
    });
    return all.sort((a, b) => a.start - b.start);
  }

  #note(agent: string, at: number): void {
    const times = this.#times.get(agentKey(agent)) ?? new Set();
    this.#times.set(agentKey(agent), times.add(at));
  }
}

export interface FoundStall {
  readonly t: number;
  readonly team: string | null;
  readonly episode: Episode;
}

/** The board's own verdict decides: an agent that is rightly waiting has not stalled. It pauses after each look. */
export function* stallIn(
  recording: Recording,
  silence: Silence,
  idleAfter: number,
): Generator<null, FoundStall | null> {
  const { clock, duration, startedAt } = recording;
  const from = clock.momentsReading(Math.max(startedAt, silence.start + idleAfter))[0] ?? Infinity;
  const endedAt =
    silence.end === null ? duration : clock.momentsReading(silence.end - 1).find((t) => t >= from);
  const until = Math.min(duration, endedAt ?? -Infinity);
  // Something may fall due during the silence, and only then does waiting turn into a stall.
  const step = Math.max(idleAfter / 2, (until - from) / 8);
  for (let t = from; t <= until; t += step) {
    const board = boardAt(recording.filesAt(t), clock.readingAt(t));
    const agent = findAgent(board, silence.agent);
    // Where hooks tell an agent's state, the team's own files hold its stalls.
    if (agent?.state && agent.state !== 'working' && agent.state !== 'not_started') return null;
    if (agent?.isExpected && (agent.liveness === 'idle' || agent.liveness === 'stale')) {
      const episode: Episode = { ...silence, kind: 'stall', agent: agent.name, reason: 'silent' };
      return { t: Math.ceil(t), team: board.files.team, episode };
    }
    yield null;
  }
  return null;
}
