import { groupBy } from '../../../platform/lists.ts';
import { parseTime } from '../../../platform/time.ts';
import { count, excerpt } from '../../../platform/words.ts';
import { sameAgent } from '../../names.ts';
import { nudgeRemedy, type Need } from '../../report.ts';
import { FILES } from '../files.ts';
import { eventsNamed, payloadText } from '../formats/events.ts';
import type { Session } from '../session.ts';
import { blockingAdvice } from './advice.ts';
import { dueFrom } from './due.ts';
import { editsBeforeReady, softLocks, strayEdits } from './edit-needs.ts';
import { openEscalations } from './escalations.ts';
import { doubtsAboutObjections } from './gate.ts';
import { flagsOf } from './review.ts';
import { isPlanDone, isUnattended } from './run.ts';
import { skippedSteps } from './skipped-steps.ts';
import { isFinished, type Task } from './tasks.ts';
import { verificationState, verificationText } from './verification.ts';

function objections(session: Session): Need[] {
  const task = session.currentTask;
  return blockingAdvice(session.advice).map(({ id, text, at }) => ({
    kind: 'objection',
    subject: id,
    text: `${id} blocks ${task?.id ?? 'every task'}: ${excerpt(text)}`,
    since: at,
    remedy: task?.driver
      ? nudgeRemedy(
          task.driver,
          `${id} blocks ${task.id}. Fix it or reject it with your reason: pair answer ${id} fixed|rejected "why"`,
        )
      : { action: 'resolve', advice: id },
  }));
}

/** A stop that the hook let through needs the lead for as long as one of its objections is open. */
function gatesThatGaveWay(session: Session): Need[] {
  const latest = new Map(
    eventsNamed(session.events, 'gate_gave_way').map((event) => [event.agent ?? '', event]),
  );
  return [...latest].flatMap(([agent, event]): Need[] => {
    const named = payloadText(event, 'objections').split(', ');
    const open = blockingAdvice(session.advice).find(({ id }) => named.includes(id));
    if (!open) return [];
    const text = `${agent} would not answer ${open.id}, and the gate let it stop`;
    return [
      {
        kind: 'gate_gave_way',
        subject: agent,
        text,
        since: event.at,
        remedy: { action: 'resolve', advice: open.id },
      },
    ];
  });
}

function unreadable(session: Session): Need[] {
  return doubtsAboutObjections(session).map(({ subject, text }) => ({
    kind: 'unreadable',
    subject: `${session.folder}/${subject}`,
    text,
    since: null,
    remedy: { action: 'settle', subject },
  }));
}

function escalations(session: Session): Need[] {
  return [...groupBy(openEscalations(session), ({ task }) => task)].map(([task, raised]) => ({
    kind: 'escalation',
    subject: task,
    text: `${raised.at(-1)?.by ?? ''} escalated ${task}: ${excerpt(raised.at(-1)?.text ?? '')}`,
    since: raised[0]?.at ?? null,
    remedy: { action: 'decide', task },
  }));
}

function seating(session: Session, { id, driver, navigator }: Task): Need[] {
  if (driver === null) return [];
  const turn = session.drives.findLastIndex((drive) => drive.task === id && sameAgent(drive.driver, driver));
  const [before, drive] = [session.drives[turn - 1], session.drives[turn]];
  const need = (kind: Need['kind'], subject: string, text: string): Need => ({
    kind,
    subject,
    text,
    since: drive?.at ?? null,
    remedy: { action: 'assign', task: id },
  });
  const isTwiceRunning =
    before && sameAgent(before.driver, driver) && !drive?.isOverride && session.teammates.length > 1;
  return [
    ...(navigator === null ? [need('no_navigator', id, `${driver} drives ${id} with no navigator`)] : []),
    ...(sameAgent(navigator, driver)
      ? [need('rotation', driver, `${driver} is navigating its own driving on ${id}`)]
      : []),
    ...(isTwiceRunning && !sameAgent(navigator, driver)
      ? [need('rotation', driver, `${driver} drives twice running: ${before.task}, then ${id}`)]
      : []),
  ];
}

function handIns(session: Session): Need[] {
  if (isUnattended(session)) return [];
  return session.teammates.flatMap((agent) =>
    dueFrom(session, agent).flatMap(({ code, summary, request }): Need[] => {
      if (code !== 'retro_due' && code !== 'handoff_due') return [];
      const since =
        code === 'retro_due'
          ? session.retrosRequestedAt
          : (session.fileFor(FILES.compactStop, agent.name)?.at ?? null);
      return [
        {
          kind: code,
          subject: agent.name,
          text: `${agent.name}: ${summary}`,
          since,
          remedy: nudgeRemedy(agent.name, request),
        },
      ];
    }),
  );
}

export function isWorkDone({ tasks }: Session): boolean {
  return tasks.length > 0 && tasks.every(({ status }) => isFinished(status));
}

/** Once the work is done, the close waits for a pass. Before that, only a failure is news. */
function verification(session: Session): Need[] {
  const result = session.verification;
  if (result === null) return [];
  const state = verificationState(result);
  if (state === 'passed' || (state !== 'failed' && !isWorkDone(session)) || isUnattended(session)) return [];
  return [
    {
      kind: 'verification',
      subject: state,
      text: `Verification: ${verificationText(result)}`,
      since: parseTime(result.last?.at),
      remedy: { action: 'verify' },
    },
  ];
}

/** A run ends its team by itself. Without a plan, only the request for retros says that no task will follow. */
function finished(session: Session): Need[] {
  const { team, goal, tasks, events, verification: result, retrosRequestedAt } = session;
  if (!isPlanDone(session) || isUnattended(session) || (goal === null && retrosRequestedAt === null)) {
    return [];
  }
  if (result !== null && verificationState(result) === 'failed') return [];
  const done = count(tasks.filter(({ status }) => status === 'done').length, 'task');
  const flags = flagsOf(session).length;
  return [
    {
      kind: 'finished',
      subject: team,
      text: `The plan is finished, with ${done} done${flags > 0 ? ` and ${count(flags, 'flag')} to read` : ''}`,
      since: eventsNamed(events, 'task_complete').at(-1)?.at ?? null,
      remedy: { action: 'finish' },
    },
  ];
}

/** A retired teammate's seat stays empty until the lead starts a fresh one. */
function retirements(session: Session): Need[] {
  return session.teammates.flatMap(({ name, role, phase }): Need[] => {
    const last =
      phase === 'shutdown' ? session.events.findLast(({ agent }) => sameAgent(agent, name)) : undefined;
    const task = last?.name === 'retired' ? session.task(last.task) : undefined;
    if (!task || isFinished(task.status) || task[role === 'driver' ? 'driver' : 'navigator'] !== null) {
      return [];
    }
    const text = `${name} was compacted and has retired. Start a fresh teammate for ${task.id} from: popcorn brief ${name}`;
    return [
      {
        kind: 'handoff_due',
        subject: name,
        text,
        since: last?.at ?? null,
        remedy: { action: 'assign', task: task.id },
      },
    ];
  });
}

/** What in the session needs the lead, apart from silence, which the board judges. */
export function pairingNeeds(session: Session): Need[] {
  if (session.isClosed) return [];
  // What blocks is never passed over, even in a session that calls itself finished.
  if (session.saysItIsFinished) return [...objections(session), ...unreadable(session)];
  const unfinished = session.tasks.filter(({ status }) => status === 'in_progress' || status === 'open');
  return [
    ...objections(session),
    ...gatesThatGaveWay(session),
    ...unreadable(session),
    ...escalations(session),
    ...unfinished.flatMap((task) => seating(session, task)),
    ...strayEdits(session),
    ...softLocks(session),
    ...editsBeforeReady(session),
    ...skippedSteps(session),
    ...finished(session),
    ...verification(session),
    ...handIns(session),
    ...retirements(session),
  ];
}
