import { memo } from '../../platform/memo.ts';
import type { Files } from '../../files/reading/files.ts';
import { isoSeconds, parseTime } from '../../platform/time.ts';
import { count, excerpt } from '../../platform/words.ts';
import { entry, type Entry, type Need, type Report } from '../report.ts';
import { loopsOf, type Loop } from './loops.ts';
import { GATE_NAMES, unfixedMinors, type LoopEvent } from './summary.ts';

/** Where a loop stands, as the rest of a sentence that starts with its ID. It holds no age. */
export function loopStatus(loop: Loop): string {
  const { gate, state, reason, blockers, isAsking, corrections, branch } = loop;
  const name = GATE_NAMES[gate];
  const why = reason === null ? '' : `: ${excerpt(reason, 600)}`;
  const minors = unfixedMinors(loop).length;
  const unfixed = minors === 0 ? '' : `, with ${count(minors, 'MINOR finding')} unfixed`;
  if (state === 'done') return `is merged${unfixed}${why}`;
  if (state === 'aborted') return `was aborted, and keeps its branch ${branch}${why}`;
  if (state === 'running') return `is running${why}`;
  if (isAsking) return `has stopped after ${count(corrections, 'correction')} at the ${name} gate${why}`;
  if (state === 'failed') return `failed at the ${name} gate${why}`;
  if (blockers.length > 0) return `is blocked at the ${name} gate${why}`;
  if (gate === 'merge') return reason === null ? `is ready to merge${unfixed}` : `is not merged${why}`;
  const warnings = loop.findings.filter(({ severity }) => severity === 'WARNING').length;
  return `awaits your ${name} review${warnings === 0 ? '' : `, with ${count(warnings, 'warning')}`}${why}`;
}

function needOf(loop: Loop): Need {
  const { id, since, reason, blockers } = loop;
  const text = `Loop ${id} ${loopStatus({ ...loop, reason: reason ?? blockers[0]?.text ?? null })}`;
  return { kind: 'gate_review', subject: id, text, since, remedy: { action: 'review', loop: id } };
}

const entriesIn = memo((history: readonly LoopEvent[]) =>
  memo((id: string): Entry[] =>
    history.map(({ at, type, text }, index) =>
      entry({
        at: parseTime(at),
        kind: 'loop',
        label: type,
        agent: null,
        text: `${id}: ${text}`,
        isOwn: false,
        key: `loop ${id} ${index}`,
      }),
    ),
  ),
);

export function loopReport(files: Files): Report {
  const loops = loopsOf(files);
  return {
    histories: loops.map(({ id, history }) => ({ source: `loop ${id}`, entries: entriesIn(history)(id) })),
    needs: loops.filter(({ state }) => state === 'review' || state === 'failed').map(needOf),
  };
}

/** A loop in `status --json`. Scripts depend on it: add keys freely, and never change or remove one. */
export function loopJson(loop: Loop): object {
  const { id, gate, state, objective, backend, model, branch, worktree, reason, digest, corrections } = loop;
  return {
    id,
    gate,
    state,
    objective,
    backend,
    model,
    branch,
    mainBranch: loop.mainBranch,
    worktree,
    reason,
    since: loop.since === null ? null : isoSeconds(loop.since),
    digest,
    corrections,
    findings: loop.findings.map(({ severity, code, text, number, reference }) => ({
      severity,
      code,
      text,
      number: number ?? null,
      reference: reference ?? null,
    })),
    usage: loop.usage,
  };
}
