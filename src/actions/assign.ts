import { queueMessage } from '../protocols/messages/operations.ts';
import { LEAD, sameAgent } from '../protocols/names.ts';
import { appendChat } from '../protocols/pairing/operations/chat.ts';
import { benchAgent, writeSeats } from '../protocols/pairing/operations/seats.ts';
import { createTask } from '../protocols/pairing/operations/tasks.ts';
import {
  changeTeam,
  NO_WORK,
  type Access,
  type TeamWrite,
} from '../protocols/pairing/operations/team-write.ts';
import { ROLES, type Role } from '../protocols/pairing/rules/tasks.ts';
import type { Team } from '../protocols/pairing/teams.ts';
import { Refusal } from '../platform/errors.ts';
import { KB } from '../platform/limits.ts';
import { planAssignment, type Assignment, type AssignRequest } from './assignment.ts';
import { tellOfChange } from './task-changes.ts';
import { readyState } from '../protocols/pairing/operations/agent-state.ts';
import { readyFor, type Ready } from '../protocols/pairing/rules/notes.ts';
import { readRecord } from '../protocols/pairing/verification/record.ts';
import { requestChecks } from '../protocols/pairing/verification/requests.ts';

function announcement(plan: Assignment): string {
  const { task, title, description, doneWhen, files, seats, overridesRotation } = plan;
  const seated = ROLES.flatMap((role) => (seats[role] === null ? [] : `${role} @${seats[role]}`)).join(', ');
  return [
    `${task}${title && ` ${title.replace(/\.$/, '')}`}: ${seated || 'nobody seated'}.${overridesRotation ? ' The lead has overridden the rotation.' : ''}`,
    ...(description ? [description] : []),
    ...(doneWhen ? [`Done when: ${doneWhen}`] : []),
    ...(files.length > 0 ? [`Write set: ${files.join(', ')}`] : []),
  ].join('\n');
}

function firstStep({ task, title, seats }: Assignment, role: Role, ready?: Ready): Record<string, unknown> {
  if (ready) return readyState(ready.kind, ready.notes);
  if (role === 'driver') return { phase: 'driving', next_action: title || `Start ${task}` };
  const action =
    role === 'navigator' ? `Read ahead, and publish READY for ${task}` : `Review ${task} as it goes`;
  return {
    phase: 'navigating',
    blocked_on: role === 'navigator' ? (seats.driver ?? '') : '',
    next_action: action,
  };
}

function beginWork(write: TeamWrite, task: string): void {
  const { session, batch } = write;
  // A task that comes late takes back the request for retros, which follows the last one.
  if (session.retrosRequestedAt !== null) batch.remove(write.path('.retro-requested'));
  // So that a failure which was there before the first task is not laid at its door.
  if (session.drives.length === 0 && readRecord({ root: batch.root, team: session.team })?.last === null) {
    requestChecks(write, task);
  }
}

function seatAgents(write: TeamWrite, plan: Assignment): void {
  const { task, before, seats, changed } = plan;
  const text = announcement(plan);
  const { team } = write.session;
  const tell = (to: string, isQuiet = false, said = text): string =>
    queueMessage(write.batch, { from: LEAD, to, category: 'ASSIGN', text: said, team, task, isQuiet });
  let revision = write.findMeta(task)?.revision ?? 0;
  for (const agent of changed.flatMap((role) => before[role] ?? [])) {
    write.event('task_release', { task, agent });
    revision += 1;
    if (Object.values(seats).some((seated) => sameAgent(seated, agent))) continue;
    benchAgent(write, task, agent);
    tell(agent);
  }
  for (const role of changed) {
    const agent = seats[role];
    if (agent === null) continue;
    const isDriver = role === 'driver';
    write.event('task_claim', {
      task,
      agent,
      role,
      prev_revision: revision,
      ...(isDriver && plan.overridesRotation && { override_rotation: true }),
    });
    revision += 1;
    // An agent that drives one task and is to navigate the next keeps its state as driver.
    const drivesAnother =
      !isDriver &&
      write.session.tasks.some(
        (other) => other.id !== task && other.status === 'in_progress' && sameAgent(other.driver, agent),
      );
    const ready = isDriver ? undefined : readyFor(write.session, agent, task);
    if (!drivesAnother) {
      write.setState(agent, {
        ...NO_WORK,
        role,
        task_id: task,
        write_set: isDriver ? plan.files : [],
        ...firstStep(plan, role, ready),
      });
    }
    // A navigator whose READY is in, and an advisor, have nothing to do until there is code.
    if (ready) tell(agent, true, `You are the ${role} of ${task}, and your READY is with its driver.`);
    else tell(agent, role === 'advisor');
  }
  if (changed.includes('driver') && seats.driver !== null) beginWork(write, task);
  writeSeats(write, task, seats, revision);
  appendChat(write, task, LEAD, 'assign', text);
}

/** Creates or describes a task and seats its pair, as part of a write that has `ASSIGN_ACCESS`. */
export function writeAssignment(write: TeamWrite, plan: Assignment): void {
  const { task, title, description, doneWhen, after, files, seats, changed, existing } = plan;
  const meta = write.findMeta(task);
  createTask(write, task, title);
  write.setMeta(task, {
    title,
    description,
    done_when: doneWhen,
    after,
    files,
    revision: meta ? meta.revision + 1 : 0,
  });
  // A task of team mode gets its first meta.json here, which must keep those who are already at work.
  if (changed.length > 0) seatAgents(write, plan);
  else if (!meta && existing?.status === 'in_progress') writeSeats(write, task, seats, 0);
  else if (meta) write.event('task_update', { task, title });
}

/** Whoever takes a seat is given the whole task. The others hear what has changed. */
function tellThoseWhoStay(write: TeamWrite, plan: Assignment, request: AssignRequest): void {
  const { task, files, seats, changed, existing } = plan;
  if (!existing) return;
  const driver = changed.includes('driver') ? undefined : write.session.teammate(seats.driver);
  const setsFiles = driver !== undefined && request.files !== undefined;
  if (setsFiles) write.setState(driver.name, { task_id: task, write_set: files });
  const staying = ROLES.flatMap((role) => (changed.includes(role) ? [] : (seats[role] ?? [])));
  tellOfChange(write, setsFiles ? { ...existing, files: driver.writeSet } : existing, plan, staying);
}

export const ASSIGN_ACCESS: Access = { tailBytes: KB, changesSeats: true };

/** Creates or describes a task and seats its pair, all or nothing. */
export function assign(team: Team, request: AssignRequest): Promise<Assignment> {
  return changeTeam({ ...team, by: LEAD }, ASSIGN_ACCESS, (write) => {
    const plan = planAssignment(write.session, request);
    if (plan.refusal !== null) throw new Refusal(plan.refusal);
    writeAssignment(write, plan);
    tellThoseWhoStay(write, plan, request);
    return plan;
  });
}
