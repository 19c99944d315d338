import { memo } from '../../platform/memo.ts';
import { MINUTE, parseTime } from '../../platform/time.ts';
import { agentKey, isTeammate } from '../names.ts';
import { SILENT, type JournalRecord } from './journal.ts';
import type { State } from './turn.ts';

// The journal's states, understood.

/** A time that an agent spent in one state. */
export interface Period {
  readonly agent: string;
  readonly state: State;
  readonly reason: string;
  readonly start: number;
  /** Null while it lasts. */
  readonly end: number | null;
  /** It began at some time after `start`, which is the agent's last heartbeat. */
  readonly isUndated: boolean;
  /** It may have been much shorter, because nothing tells exactly when it began or ended. */
  readonly isAtMost: boolean;
}

export const SHORTEST_STANDSTILL = MINUTE;

/** What the journal says up to some time. Its maps are by `agentKey`. */
export interface Course {
  readonly present: ReadonlyMap<string, Period>;
  /** When each agent's hooks first told a state. */
  readonly hookedAt: ReadonlyMap<string, number>;
  /** The periods that are over and worth telling: all but ordinary work, and rest while another worked. */
  readonly past: readonly Period[];
  /** Since when no agent has been in a turn, or waited for the human. */
  readonly quietSince: number | null;
}

function isBusy({ agent, state }: Period): boolean {
  // Of the lead agent only the prompts are known.
  return state === 'asking' || (state === 'working' && isTeammate(agent));
}

function isNotable({ state, reason }: Period): boolean {
  return state === 'working' ? reason === SILENT : state !== 'resting';
}

function courseOf(beginnings: readonly Period[]): Course {
  const present = new Map<string, Period>();
  const hookedAt = new Map<string, number>();
  const ended: Period[] = [];
  let quietSince: number | null = null;
  for (const next of beginnings) {
    const key = agentKey(next.agent);
    const last = present.get(key);
    if (last?.state === next.state && last.reason === next.reason) continue;
    const end = next.start;
    if (last && isNotable(last)) {
      ended.push({ ...last, end, isAtMost: last.isAtMost || (next.isUndated && next.state !== 'exited') });
    }
    for (const rest of present.values()) {
      const start = Math.max(rest.start, quietSince ?? Infinity);
      const isOver = rest.state === 'resting' && (rest === last || isBusy(next));
      if (isOver && end - start >= SHORTEST_STANDSTILL) ended.push({ ...rest, start, end });
    }
    present.set(key, next);
    if (!last) hookedAt.set(key, next.start);
    quietSince = [...present.values()].some(isBusy) ? null : (quietSince ?? end);
  }
  return { present, hookedAt, past: ended, quietSince };
}

function beginningIn({ agent, at, state, reason = '', isUndated = false }: JournalRecord): Period | [] {
  const start = parseTime(at);
  if (state === undefined || start === null) return [];
  return { agent, state, reason, start, end: null, isUndated, isAtMost: isUndated };
}

/** What no event told of is entered late, with its own time, so the records are sorted first. */
export const courseIn = memo((records: readonly JournalRecord[]): Course =>
  courseOf(records.flatMap(beginningIn).sort((a, b) => a.start - b.start)),
);
