import { linesOf } from '../../../platform/words.ts';
import { payloadText, type SessionEvent } from '../formats/events.ts';
import type { Session } from '../session.ts';

// A task ends in a verdict: its driver submits, popcorn runs the checks, and its navigator approves or advises.

export interface Statement {
  readonly agent: string;
  readonly text: string;
  readonly at: number | null;
  /** Its place among the team's events. */
  readonly order: number;
}

export interface CheckResult {
  readonly state: 'passed' | 'failed';
  readonly command: string;
  /** As in "exited with 1". Empty after a pass. */
  readonly failure: string;
  /** The same command was failing before the task began. */
  readonly failedBefore: boolean;
}

export type Checks = { readonly id: string } & (CheckResult | { readonly state: 'running' });

export interface Review {
  /** Oldest first, and never empty. */
  readonly submissions: readonly Statement[];
  readonly submission: Statement;
  /** What tells the code that was submitted from any other. */
  readonly digest: string;
  /** Null where the team has no verification. */
  readonly checks: Checks | null;
  readonly approval: Statement | null;
  /** The commit that holds what was approved. */
  readonly commit: string | null;
}

/** Of a flag's copy in the log. */
export const FLAG_HEADING = 'Flag for the lead';

export interface Flag {
  readonly task: string | null;
  readonly agent: string;
  readonly text: string;
  readonly at: number | null;
}

function statementIn(event: SessionEvent): Statement {
  return { agent: event.agent ?? '', text: payloadText(event, 'note'), at: event.at, order: event.order };
}

/** A new driver, or a new direction from the lead, leaves earlier submissions behind. */
function startsAfresh(event: SessionEvent): boolean {
  if (event.name === 'task_claim') return payloadText(event, 'role') === 'driver';
  return event.name === 'escalation_decided' && payloadText(event, 'decision') !== 'continue';
}

/** The last run on code that the task had not touched: one before its start, or the one made for that purpose. */
export function failedBefore(events: readonly SessionEvent[], task: string, command: string): boolean {
  const start = events.find((event) => event.task === task && startsAfresh(event))?.order ?? -Infinity;
  const earlier = events.findLast(
    (event) => event.name === 'verification' && (event.order < start || event.payload.before === task),
  );
  return earlier?.payload.passed === false && payloadText(earlier, 'command') === command;
}

function checksFor(events: readonly SessionEvent[], task: string, request: SessionEvent): Checks | null {
  const id = payloadText(request, 'checks');
  if (id === '') return null;
  const run = events.findLast((event) => event.name === 'verification' && event.payload.checks === id);
  if (!run) {
    const choice = events.findLast(({ name }) => name === 'verification_set');
    return choice?.payload.command === '' ? null : { id, state: 'running' };
  }
  const command = payloadText(run, 'command');
  return {
    id,
    state: run.payload.passed === true ? 'passed' : 'failed',
    command,
    failure: payloadText(run, 'failure'),
    failedBefore: failedBefore(events, task, command),
  };
}

/** Null for a task that has not been submitted. */
export function reviewOf({ events }: Session, task: string | null): Review | null {
  const all = events.filter((event) => task !== null && event.task === task);
  const own = all.slice(all.findLastIndex(startsAfresh) + 1);
  const submits = own.filter(({ name }) => name === 'submit');
  const last = submits.at(-1);
  if (!last || task === null) return null;
  const since = own.slice(own.indexOf(last));
  const approval = since.find(({ name }) => name === 'approve');
  const commit = since.findLast(({ payload }) => typeof payload.commit === 'string');
  return {
    submissions: submits.map(statementIn),
    submission: statementIn(last),
    digest: payloadText(last, 'code'),
    checks: checksFor(events, task, since.findLast(({ name }) => name === 'checks_due') ?? last),
    approval: approval ? statementIn(approval) : null,
    commit: commit ? payloadText(commit, 'commit') : null,
  };
}

/** A submission whose checks have failed is back with its driver, and so is not under review. */
export function reviewState(session: Session, id: string): 'submitted' | 'approved' | null {
  const review = reviewOf(session, id);
  const status = session.task(id)?.status;
  if (review?.approval) return status === 'done' ? 'approved' : null;
  return review && status === 'in_progress' && review.checks?.state !== 'failed' ? 'submitted' : null;
}

/** What the driver has said of its work. A later note often tells only of a fix, but one with the same first line is a new version. */
export function submittedNotes({ submissions }: Review): string {
  const notes = new Map(submissions.map(({ text }) => [linesOf(text.trim())[0], text.trim()]));
  return [...notes.values()].join('\n\n');
}

/** The caveats that the lead must know before merging. */
export function flagsOf({ events }: Session): Flag[] {
  return events
    .filter(({ name }) => name === 'flag')
    .map((event) => ({
      task: event.task,
      agent: event.agent ?? '',
      text: payloadText(event, 'text'),
      at: event.at,
    }));
}
