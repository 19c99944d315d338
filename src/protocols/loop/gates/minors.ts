import { pathsMentioned } from '../../holds/scope.ts';
import { changesBetween, snapshot } from '../../branch/content.ts';
import type { LoopRecord } from '../record.ts';
import type { Runner } from '../runner.ts';
import type { ReviewGate } from '../summary.ts';

// A MINOR finding is the supervisor's own to fix. It stays in view until a change by hand shows that it was.

type Raised = LoopRecord['raised'][number];

/** From here on, a change to the worktree is the supervisor's. */
export function watchMinorsFrom(runner: Runner, tree: string): void {
  const watched = (raised: Raised): Raised =>
    raised.finding.severity === 'MINOR' ? { ...raised, tree } : raised;
  runner.set({ raised: runner.record.raised.map(watched) });
}

async function isFixed(record: LoopRecord, { finding, tree }: Raised, present: string): Promise<boolean> {
  if (tree === undefined || tree === present) return false;
  const changes = await changesBetween(record, tree, present).catch(() => []);
  const named = pathsMentioned(finding.text);
  return changes.some(({ path }) => named.length === 0 || named.some((name) => path.includes(name)));
}

/** The findings that outlast the approval of `gate`. */
export async function findingsBeyond(runner: Runner, gate: ReviewGate): Promise<Raised[]> {
  const kept: Raised[] = [];
  for (const raised of runner.record.raised) {
    const isHere = (raised.gate ?? gate) === gate;
    if (!isHere || raised.finding.severity !== 'MINOR') {
      if (raised.gate !== gate) kept.push(raised);
    } else if (!(await isFixed(runner.record, raised, await snapshot(runner)))) {
      kept.push({ ...raised, gate: null });
    }
  }
  return kept;
}
