import { Refusal } from '../../../platform/errors.ts';
import { jsonText } from '../../../platform/validate.ts';
import { checkAgent } from '../../names.ts';
import { FILES, SEAT_KINDS } from '../files.ts';
import { claimRefusal, type Claim } from '../rules/claims.ts';
import { isFinished, ROLES, seatsIn, type Seats } from '../rules/tasks.ts';
import { boardTaskId, checkTaskId } from '../task-id.ts';
import { checkPaths, checkRole, checkText } from './checks.ts';
import { changeTeam, NO_WORK, type Access, type Actor, type TeamWrite } from './team-write.ts';

const DRIVER_LOCK = '.active-driver.json';

const CLAIM_ACCESS: Access = {
  reads: [...SEAT_KINDS, FILES.log, FILES.events, FILES.shutdown],
  changesSeats: true,
};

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

function takeSeat(write: TeamWrite, claim: Claim, expectedRevision: number | null): void {
  const { task, agent, role } = claim;
  const meta = write.meta(task);
  const seats = seatsIn(meta);
  if (isFinished(meta.status)) throw new Refusal(`${task} is ${meta.status}, and takes no more claims.`);
  if (expectedRevision !== null && expectedRevision !== meta.revision) {
    throw new Refusal(
      `${task} is at revision ${meta.revision}, not ${expectedRevision}. Read it again, then claim.`,
    );
  }
  const refusal = claimRefusal(write.session, claim, seats);
  if (refusal !== null) throw new Refusal(refusal);
  // A retry writes everything again, which mends what a killed claim left half done.
  const isRetry = seats[role] === agent;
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
  const claim = { task: checkTaskId(task), agent: checkAgent(agent), role: checkRole(role) };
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
  const claim: Claim = { task: checkTaskId(task), agent: checkAgent(agent), role: 'driver' };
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

/** Gives up every seat that the agent holds on the task. False when it held none. */
export async function releaseSeat(actor: Actor, typedTask: string, typedAgent: string): Promise<boolean> {
  const [task, agent] = [checkTaskId(typedTask), checkAgent(typedAgent)];
  return changeTeam(actor, { reads: [...SEAT_KINDS, FILES.log], changesSeats: true }, (write) => {
    const meta = write.findMeta(task);
    const declared = write.session.teammate(agent)?.declared;
    const isSeated = meta !== null && ROLES.some((role) => seatsIn(meta)[role] === agent);
    if (!isSeated && declared?.task !== boardTaskId(task)) {
      if (write.session.driverLock?.agent === agent) dropDriverLock(write, task);
      return false;
    }
    const before = meta ? seatsIn(meta) : write.session.task(task);
    const left = (name: string | null | undefined): string | null => (name === agent ? null : (name ?? null));
    const seats = {
      driver: left(before?.driver),
      navigator: left(before?.navigator),
      advisor: left(before?.advisor),
    };
    if (isSeated) writeSeats(write, task, seats, meta.revision + 1);
    else if (!meta && write.session.task(task)?.status === 'in_progress') {
      write.seatHeader(task, seats.driver, seats.navigator);
    }
    benchAgent(write, task, agent);
    write.event('task_release', { task, agent });
    return true;
  });
}
