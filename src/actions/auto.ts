import { changeOwnFile } from '../files/own-folder.ts';
import { exists } from '../files/read.ts';
import { teamFolder } from '../platform/project.ts';
import { isoMillis } from '../platform/time.ts';
import { jsonLine } from '../platform/validate.ts';
import { excerpt } from '../platform/words.ts';
import { autoModePath, readAutoMode, type AutoMode } from '../protocols/pairing/auto-mode.ts';
import { eventsAfter } from '../protocols/messages/recent-events.ts';
import { LEAD, sameAgent } from '../protocols/names.ts';
import { payloadText, type SessionEvent } from '../protocols/pairing/formats/events.ts';
import { changeTeam } from '../protocols/pairing/operations/team-write.ts';
import type { Team } from '../protocols/pairing/teams.ts';
import type { NextStep } from './next-step.ts';
import { startDueChecks } from '../protocols/pairing/verification/requests.ts';
import { commitApproved } from './commit-approved.ts';

// With auto on, whoever notices that a task has ended takes the next step: a command, a hook or a waiter.

/** How the OUTCOME of `session task-complete` says that the work is done. Whatever else it says, the lead decides. */
const DONE =
  /^\W*(done|completed?|finished|success(ful)?|succeeded|ok|pass(ed)?|fixed|implemented|shipped|merged|resolved|approved)\b/i;

const ADDS_WORK = ['task_init', 'task_update', 'task_reopen'];

function pausedFor(reason: string): AutoMode['pause'] {
  return { at: isoMillis(Date.now()), reason };
}

function afterEvent(mode: AutoMode, event: SessionEvent): AutoMode {
  const { name, by } = event;
  const task = event.task ?? 'A task';
  const outcome = payloadText(event, 'outcome');
  const stop = (reason: string): AutoMode => ({ ...mode, isStepDue: false, pause: pausedFor(reason) });
  if (name === 'task_claim' && payloadText(event, 'role') === 'driver') {
    return { ...mode, isStepDue: false, pause: null };
  }
  // Only the lead's own next step lifts this kind of pause.
  if (mode.pause !== null && !mode.isStepDue) return mode;
  if (name === 'task_abandon' && !sameAgent(by, LEAD)) return stop(`${task} was abandoned.`);
  if (name === 'task_complete' && !DONE.test(outcome)) {
    return stop(`${task} ended as "${excerpt(outcome, 60)}".`);
  }
  if (name === 'commit' && payloadText(event, 'failure') !== '') {
    return stop(`${task} was approved, and could not be committed: ${payloadText(event, 'failure')}.`);
  }
  const hasEnded = name === 'task_complete' || name === 'task_abandon';
  if (hasEnded) return { ...mode, isStepDue: true, pause: null };
  return ADDS_WORK.includes(name) && !mode.isStepDue ? { ...mode, isStepDue: true } : mode;
}

function afterStep(mode: AutoMode, step: NextStep): AutoMode {
  if (step.kind === 'waiting' && step.isBrief) return { ...mode, pause: null };
  if (step.kind !== 'waiting' || !step.needsLead) return { ...mode, isStepDue: false, pause: null };
  return { ...mode, pause: mode.pause?.reason === step.reason ? mode.pause : pausedFor(step.reason) };
}

/** Keeps what another has written meanwhile, such as switching auto off. */
function save(team: Team, before: AutoMode, after: AutoMode): Promise<void> {
  const path = autoModePath(team.team);
  return changeOwnFile(team.root, path, (batch) => {
    if (readAutoMode(team)?.eventsOffset === before.eventsOffset) batch.replace(path, jsonLine(after));
  });
}

/** Events of no consequence are passed over again each time, until there are this many. */
const WORTH_SAVING = 20;

async function takeDueStep(team: Team, isRetry: boolean): Promise<NextStep | null> {
  const before = readAutoMode(team);
  if (before === null || exists(team.root, `${teamFolder(team.team)}/.closed.json`)) return null;
  const { events, end } = eventsAfter(team, before.eventsOffset);
  const noticed = events.reduce(afterEvent, before);
  const isDue = noticed.isStepDue && (events.length > 0 || isRetry || noticed.pause === null);
  if (!isDue && noticed === before && events.length < WORTH_SAVING) return null;
  const step = isDue ? await (await import('./next-step.ts')).takeNextStep(team) : null;
  const after = { ...(step ? afterStep(noticed, step) : noticed), eventsOffset: end };
  if (jsonLine(after) !== jsonLine(before)) await save(team, before, after);
  return step;
}

/**
 * Does what popcorn owes the team: the commit of what was approved, auto's next step, and the checks that are
 * due. `isRetry` tries a paused step although no event is new.
 */
export async function keepMoving(team: Team, { isRetry = false } = {}): Promise<NextStep | null> {
  await commitApproved(team);
  const step = await takeDueStep(team, isRetry);
  startDueChecks(team);
  return step;
}

/** Switches auto on, or resumes it, and takes the step that is due. Or switches it off. */
export async function setAuto(team: Team, isOn: boolean): Promise<NextStep | null> {
  const { ASSIGN_ACCESS } = await import('./assign.ts');
  const { writeNextStep } = await import('./next-step.ts');
  const path = autoModePath(team.team);
  const taken = await changeTeam({ ...team, by: LEAD }, ASSIGN_ACCESS, (write) => {
    if (!isOn) {
      write.batch.remove(path);
      return null;
    }
    const step = writeNextStep(write);
    const mode: AutoMode = {
      version: 1,
      eventsOffset: eventsAfter(team, null).end,
      isStepDue: true,
      pause: null,
    };
    write.batch.replace(path, jsonLine(afterStep(mode, step)));
    return step;
  });
  startDueChecks(team);
  return taken;
}
