import { Refusal } from '../../../platform/errors.ts';
import { KB } from '../../../platform/limits.ts';
import { sameAgent } from '../../names.ts';
import type { Claim } from '../rules/claims.ts';
import { isWorking } from '../rules/declared.ts';
import {
  claimedSeat,
  completedSeat,
  platformClaimRefusal,
  presentSeat,
  type PlatformTask,
} from '../rules/platform-tasks.ts';
import { isFinished } from '../rules/tasks.ts';
import { checkTaskId } from '../task-id.ts';
import { checkTeammate } from './checks.ts';
import { writeCompletion } from './completion.ts';
import { takeSeat, unseatTheGone } from './seats.ts';
import { changeTeam, NO_WORK, type Access, type Actor, type TeamWrite } from './team-write.ts';

// Moves the seats after a TaskUpdate has gone through. Each gives what the teammate should be told, and may be repeated.

const ACCESS: Access = { tailBytes: 32 * KB, changesSeats: true };

function sit(write: TeamWrite, seat: Claim, subject: string): void {
  const { task, agent, role } = seat;
  const known = write.session.task(task);
  // A task with no meta.json has no seats but the states of those who work on it.
  if (known?.meta) takeSeat(write, seat, null);
  else unseatTheGone(write, seat);
  const declared = write.session.teammate(agent)?.declared;
  // A write set or a READY that came before the claim is kept.
  const isOnIt = declared?.task === task && (declared.role ?? role) === role;
  if (isOnIt && isWorking(declared)) return;
  const phase = role === 'driver' ? 'driving' : 'navigating';
  const nextAction = known?.title ?? (subject || `Start ${task}`);
  write.setState(agent, { ...(!isOnIt && NO_WORK), role, phase, task_id: task, next_action: nextAction });
  write.event('state', { agent, role, phase, task, next_action: nextAction });
}

export async function claimPlatformTask(actor: Actor, typed: PlatformTask): Promise<string[]> {
  const claim = { ...typed, agent: checkTeammate(actor, typed.agent) };
  return changeTeam(actor, ACCESS, (write) => {
    const { session } = write;
    const refusal = platformClaimRefusal(session, claim, write.now);
    if (refusal !== null) return [`You have no seat for this task: ${refusal}`];
    const seat = claimedSeat(session, claim);
    if (seat === null) {
      return [
        `That task is none of the session's, so it gives you no seat. To drive one, run: ${session.command} task-start TASK NAME "next action" -- PATH...`,
      ];
    }
    const { task, agent, role } = seat;
    if (!isFinished(session.task(task)?.status)) {
      sit(write, { ...seat, task: checkTaskId(task) }, claim.subject);
    }
    write.event('platform_task', { task, agent, role, platform_id: claim.platformId });
    return [];
  });
}

export async function completePlatformTask(actor: Actor, typed: PlatformTask): Promise<string[]> {
  const completion = { ...typed, agent: checkTeammate(actor, typed.agent) };
  try {
    return await changeTeam(actor, ACCESS, (write) => {
      const { session } = write;
      const seat = completedSeat(session, completion);
      const task = session.task(seat?.task ?? null);
      if (!seat || !task) return [];
      const { agent, role } = seat;
      if (role === 'driver' && !isFinished(task.status)) {
        return writeCompletion(write, actor, { task: task.id, agent, outcome: 'done', note: null });
      }
      if (!isFinished(task.status)) {
        const isEarly = presentSeat(session, agent) && task.driver !== null && !sameAgent(task.driver, agent);
        return isEarly
          ? [`${task.driver} is still driving ${task.id}, and you stay its ${role} until it is done.`]
          : [];
      }
      const declared = session.teammate(agent)?.declared;
      if (declared?.task === task.id && isWorking(declared)) {
        write.setState(agent, {
          phase: 'completed',
          ...NO_WORK,
          next_action: `Completed ${task.id}; waiting for the next task`,
        });
      }
      return [];
    });
  } catch (error) {
    // The list already says that it is complete, so all that is left is to say that the session does not.
    if (error instanceof Refusal) return [`The session has not completed the task. ${error.message}`];
    throw error;
  }
}
