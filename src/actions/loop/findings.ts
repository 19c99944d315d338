import { Failure, Refusal } from '../../platform/errors.ts';
import { isOneOf, unique } from '../../platform/lists.ts';
import { listed } from '../../platform/words.ts';
import { inspect, requireSameGate } from '../../protocols/loop/gates/review.ts';
import { snapshot } from '../../protocols/branch/content.ts';
import type { Runner } from '../../protocols/loop/runner.ts';
import { findingText, gateToCorrect, type Finding } from '../../protocols/loop/summary.ts';
import { checkDeletable, checkText } from './checks.ts';

export interface NewFinding {
  readonly severity: string;
  readonly text: string;
  readonly reference?: string;
}

export async function addFinding(runner: Runner, { text, reference, ...given }: NewFinding): Promise<void> {
  const severity = given.severity.toUpperCase();
  if (!isOneOf(['MODERATE', 'MINOR'] as const, severity)) {
    throw new Refusal('A finding is moderate or minor. For anything worse, reject the gate.');
  }
  if (severity === 'MODERATE' && reference === undefined) {
    throw new Failure('A moderate finding needs --reference: the ADR or convention that the work breaks.');
  }
  const { gate, history, approvals } = runner.record;
  const finding: Finding = {
    severity,
    code: 'supervisor',
    text: checkText(text, '--text'),
    number: history.filter(({ type }) => type === 'finding').length + 1,
    reference: reference === undefined ? undefined : checkText(reference, '--reference'),
  };
  await requireSameGate(runner);
  if (gate === 'merge') {
    runner.set({ gate: 'qa', state: 'review', reason: null, approvals: approvals.slice(0, -1) });
    runner.note({ type: 'reopen', text: 'a new finding reopens the QA gate' });
  }
  const tree = severity === 'MINOR' ? await snapshot(runner) : undefined;
  runner
    .set({ raised: [...runner.record.raised, { gate: gateToCorrect(gate), finding, tree }] })
    .note({ type: 'finding', text: findingText(finding) })
    .save();
}

export function withdrawFinding(runner: Runner, number: string): void {
  const { id, raised } = runner.record;
  const withdrawn = raised.find(({ finding }) => finding.number?.toString() === number);
  if (!withdrawn) {
    throw new Refusal(`Loop ${id} has no open finding with that number. See popcorn loop show ${id}.`);
  }
  runner.set({ raised: raised.filter((each) => each !== withdrawn) });
  runner.note({ type: 'note', text: `finding ${number} withdrawn` }).save();
}

export async function allowDeletions(runner: Runner, written: readonly string[]): Promise<void> {
  const scopes = written.map(checkDeletable);
  await requireSameGate(runner);
  runner.set({ allowedDeletions: unique([...runner.record.allowedDeletions, ...scopes]) });
  if (runner.record.state === 'review') await inspect(runner);
  runner.note({ type: 'note', text: `deleting ${listed(scopes)} is allowed` }).save();
}
