import { agentName, LEAD } from '../protocols/names.ts';
import { changeTeam, type TeamWrite } from '../protocols/pairing/operations/team-write.ts';
import { openEscalations } from '../protocols/pairing/rules/escalations.ts';
import { blockersOfCompletion } from '../protocols/pairing/rules/gate.ts';
import { blockersOf } from '../protocols/pairing/rules/tasks.ts';
import type { Session } from '../protocols/pairing/session.ts';
import type { Team } from '../protocols/pairing/teams.ts';
import { unique } from '../platform/lists.ts';
import { ASSIGN_ACCESS, writeAssignment } from './assign.ts';
import { planAssignment, type Assignment, type AssignRequest } from './assignment.ts';
import { askForRetros } from './close-out.ts';
import { payloadText } from '../protocols/pairing/formats/events.ts';
import { verificationState, verificationText } from '../protocols/pairing/rules/verification.ts';
import { checksRequest, requestChecks } from '../protocols/pairing/verification/requests.ts';
import { commitRequest } from './commit-approved.ts';
import { failedBefore } from '../protocols/pairing/rules/review.ts';

export type NextStep =
  | { readonly kind: 'seated'; readonly assignment: Assignment }
  | { readonly kind: 'retros'; readonly asked: readonly string[] }
  | {
      readonly kind: 'waiting';
      readonly reason: string;
      /** The team cannot go on until the lead has done something. */
      readonly needsLead: boolean;
      /** It will pass, and the step is taken then. */
      readonly isBrief?: boolean;
    };

const waiting = (reason: string, needsLead = false): NextStep => ({ kind: 'waiting', reason, needsLead });

/** With no rotation to go by, the agents sit as the lead listed them: driver, navigator, advisor. */
function firstSeats({ events, teammates }: Session): AssignRequest {
  const listed = events.find(({ name }) => name === 'team_init')?.payload.agents;
  const present = teammates.filter(({ phase }) => phase !== 'shutdown').map(({ name }) => name);
  const order = Array.isArray(listed) ? listed.map((name) => agentName(String(name))) : [];
  const [driver, navigator, advisor] = unique([
    ...order.filter((name) => present.includes(name)),
    ...present,
  ]);
  return { driver, navigator, advisor };
}

const briefly = (reason: string): NextStep => ({ kind: 'waiting', reason, needsLead: false, isBrief: true });

/** Why no task may be built on the code as the last one left it. Asks for the checks where they have not run on it. */
function unchecked(write: TeamWrite, team: Team): NextStep | null {
  const { verification, events, drives } = write.session;
  if (verification === null || drives.length === 0 || verificationState(verification) === 'passed') {
    return null;
  }
  if (checksRequest(team) !== null) return briefly('The checks are running.');
  if (verification.command === null) {
    return waiting(`The team cannot be verified: ${verificationText(verification)}.`, true);
  }
  const last = events.findLast(({ name }) => ['verification', 'task_complete'].includes(name));
  if (last?.name === 'verification') {
    // Checks that write to the code they pass on would otherwise be run for ever.
    if (last.payload.passed === true && verification.last?.failure === null) return null;
    const task = drives.at(-1)?.task ?? '';
    const before = failedBefore(events, task, verification.command)
      ? ` They failed before ${task} began, too.`
      : '';
    return waiting(
      `The checks fail after ${task}: ${verification.command} ${payloadText(last, 'failure')}.${before}`,
      true,
    );
  }
  requestChecks(write);
  return briefly('The checks are running.');
}

/** As part of a write that has `ASSIGN_ACCESS`. */
export function writeNextStep(write: TeamWrite): NextStep {
  const { session } = write;
  const { tasks } = session;
  if (session.isShuttingDown) return waiting('The session is shutting down.');
  if (session.pausedAt !== null) return briefly('The team is paused.');
  const driven = tasks.find(({ status, driver }) => status === 'in_progress' && driver !== null);
  if (driven) return waiting(`${driven.id} is under way.`);
  const team = { root: write.batch.root, team: session.team };
  if (commitRequest(team) !== null) return briefly('What was approved is being committed.');
  const [escalation] = openEscalations(session);
  if (escalation) return waiting(`${escalation.by} has escalated, and the lead must decide.`, true);
  const [blocker] = blockersOfCompletion(session);
  if (blocker) return waiting(blocker.text, true);

  const left = tasks.filter(({ status }) => status === 'open' || status === 'in_progress');
  if (left.length === 0) {
    if (session.drives.length === 0) return waiting('The team has no task to do.', true);
    const asked = askForRetros(write);
    return asked === null ? waiting('Retros have been requested.') : { kind: 'retros', asked };
  }
  const next = left.find((task) => blockersOf(task, tasks).length === 0);
  if (!next) return waiting('Every task that is left waits for another.', true);
  const dropped = next.after.find((id) => session.task(id)?.status === 'abandoned');
  if (dropped !== undefined) return waiting(`${next.id} comes after ${dropped}, which was abandoned.`, true);

  const obstacle = unchecked(write, team);
  if (obstacle) return obstacle;

  const isFirst = session.drives.length === 0 && next.status === 'open';
  const assignment = planAssignment(session, { task: next.id, ...(isFirst && firstSeats(session)) });
  if (assignment.refusal !== null) return waiting(assignment.refusal, true);
  if (assignment.seats.driver === null) return waiting(`No agent is free to drive ${next.id}.`, true);
  writeAssignment(write, assignment);
  return { kind: 'seated', assignment };
}

/**
 * Does what follows by the protocol alone: seats the next task with the rotation, or requests retros
 * after the last. It may be called at any time and by several at once, and it never creates a task.
 */
export function takeNextStep(team: Team): Promise<NextStep> {
  return changeTeam({ ...team, by: LEAD }, ASSIGN_ACCESS, writeNextStep);
}
