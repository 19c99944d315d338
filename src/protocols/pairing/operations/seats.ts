import { Refusal } from '../../../platform/errors.ts';
import { KB } from '../../../platform/limits.ts';
import { jsonText } from '../../../platform/validate.ts';
import { sameAgent } from '../../names.ts';
import { claimRefusal, type Claim } from '../rules/claims.ts';
import { goneDrivers } from '../rules/gone.ts';
import { isFinished, NO_SEATS, ROLES, seatsIn, without, type Seats } from '../rules/tasks.ts';
import { boardTaskId, checkTaskId } from '../task-id.ts';
import { checkPaths, checkRole, checkTeammate, checkText } from './checks.ts';
import { changeTeam, NO_WORK, type Access, type Actor, type TeamWrite } from './team-write.ts';

const DRIVER_LOCK = '.active-driver.json';

const CLAIM_ACCESS: Access = { tailBytes: 4 * KB, changesSeats: true };

export function dropDriverLock(write: TeamWrite, task: string): void {
  if (write.session.driverLock?.task === boardTaskId(task)) write.batch.remove(write.path(DRIVER_LOCK));
}

/** Brings `meta.json`, the driver lock and the header in LOG.md in line with `seats`. */
export function writeSeats(write: TeamWrite, task: string, seats: Seats, revision: number): void {
  const { driver, navigator, advisor } = seats;
  const status = (driver ?? navigator ?? advisor) ? 'in_progress' : 'open';
  write.setMeta(task, {
    status,
    driver: driver ?? '',
    navigator: navigator ?? '',
    advisor: advisor ?? '',
    revision,
  });
  if (driver === null) dropDriverLock(write, task);
  else write.batch.replace(write.path(DRIVER_LOCK), jsonText({ task_id: task, agent: driver }));
  write.seatHeader(task, driver, navigator);
}

export function endTask(write: TeamWrite, task: string, fields: Record<string, unknown>): void {
  write.setMeta(task, {
    driver: '',
    navigator: '',
    advisor: '',
    revision: write.meta(task).revision + 1,
    ...fields,
  });
  dropDriverLock(write, task);
}

/** Unseats the drivers who are long gone, in the name of the one who replaces them. Gives their names. */
export function unseatTheGone(write: TeamWrite, { task, agent, role }: Claim): string[] {
  const gone = role === 'driver' ? goneDrivers(write.session, agent, write.now) : [];
  const byAgent = write.inTheNameOf(agent);
  for (const driver of gone) {
    // The claim itself writes the seats of its own task.
    if (driver.task !== boardTaskId(task)) leaveTask(byAgent, driver.task, driver.name);
    else {
      benchAgent(byAgent, task, driver.name);
      byAgent.event('task_release', { task, agent: driver.name });
    }
  }
  return gone.map(({ name }) => name);
}

export function takeSeat(write: TeamWrite, wanted: Claim, expectedRevision: number | null): void {
  const { task, agent, role } = wanted;
  const meta = write.meta(task);
  const claim = { ...wanted, absent: unseatTheGone(write, wanted) };
  const seats = without(seatsIn(meta), claim.absent);
  if (isFinished(meta.status)) throw new Refusal(`${task} is ${meta.status}, and takes no more claims.`);
  if (expectedRevision !== null && expectedRevision !== meta.revision) {
    throw new Refusal(
      `${task} is at revision ${meta.revision}, not ${expectedRevision}. Read it again, then claim.`,
    );
  }
  const refusal = claimRefusal(write.session, claim, seats);
  if (refusal !== null) throw new Refusal(refusal);
  // A retry writes everything again, which repairs what a killed claim left half done.
  const isRetry = sameAgent(seats[role], agent);
  writeSeats(write, task, { ...seats, [role]: agent }, meta.revision + (isRetry ? 0 : 1));
  write.event(isRetry ? 'task_claim_retry' : 'task_claim', {
    task,
    agent,
    role,
    prev_revision: meta.revision,
  });
}

export async function claimSeat(
  actor: Actor,
  task: string,
  agent: string,
  role: string,
  expectedRevision: number | null,
): Promise<void> {
  const claim = { task: checkTaskId(task), agent: checkTeammate(actor, agent), role: checkRole(role) };
  await changeTeam(actor, CLAIM_ACCESS, (write) => takeSeat(write, claim, expectedRevision));
}

/** A driver's kick-off: the seat, its state and its write set, in one step. */
export async function startTask(
  actor: Actor,
  task: string,
  agent: string,
  nextAction: string,
  paths: readonly string[],
): Promise<void> {
  const claim: Claim = { task: checkTaskId(task), agent: checkTeammate(actor, agent), role: 'driver' };
  const state = {
    role: 'driver',
    phase: 'driving',
    ...NO_WORK,
    task_id: task,
    next_action: checkText(nextAction, 'next action'),
    write_set: checkPaths(paths),
  };
  await changeTeam(actor, CLAIM_ACCESS, (write) => {
    takeSeat(write, claim, null);
    write.setState(claim.agent, state);
    write.event('writeset', { task: claim.task, agent: claim.agent, paths });
  });
}

/** Sends an agent to the bench, unless its state is already about another task. */
export function benchAgent(write: TeamWrite, task: string, agent: string): void {
  const declared = write.session.teammate(agent)?.declared;
  if ((declared?.task && declared.task !== boardTaskId(task)) || declared?.phase === 'shutdown') return;
  write.setState(agent, {
    phase: 'bench',
    ...NO_WORK,
    next_action: `Left ${task}; waiting for the next task`,
  });
}

/** Takes the agent out of every seat that it holds on the task. False when it held none. */
export function leaveTask(write: TeamWrite, task: string, agent: string): boolean {
  const { session } = write;
  const meta = write.findMeta(task);
  const isSeated = meta !== null && ROLES.some((role) => sameAgent(seatsIn(meta)[role], agent));
  if (!isSeated && session.teammate(agent)?.declared?.task !== boardTaskId(task)) {
    if (sameAgent(session.driverLock?.agent, agent)) dropDriverLock(write, task);
    return false;
  }
  const seats = without(meta ? seatsIn(meta) : (session.task(task) ?? NO_SEATS), [agent]);
  if (isSeated) writeSeats(write, task, seats, meta.revision + 1);
  else if (!meta && session.task(task)?.status === 'in_progress') {
    write.seatHeader(task, seats.driver, seats.navigator);
  }
  benchAgent(write, task, agent);
  write.event('task_release', { task, agent });
  return true;
}

export async function releaseSeat(actor: Actor, typedTask: string, typedAgent: string): Promise<boolean> {
  const task = checkTaskId(typedTask);
  const agent = checkTeammate(actor, typedAgent);
  const access = { changesSeats: true };
  return changeTeam(actor, access, (write) => leaveTask(write, task, agent));
}
