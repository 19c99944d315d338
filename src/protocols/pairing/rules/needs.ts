import { groupBy } from '../../../platform/lists.ts';
import { wholeSeconds } from '../../../platform/time.ts';
import { excerpt, listed } from '../../../platform/words.ts';
import { isTeammate } from '../../names.ts';
import { nudgeRemedy, type Need } from '../../report.ts';
import { covers, normalScope } from '../../holds/scope.ts';
import { FILES } from '../files.ts';
import { editsOf, type Edit } from '../formats/edits.ts';
import { payloadText } from '../formats/events.ts';
import type { Session } from '../session.ts';
import { blockingAdvice } from './advice.ts';
import { isWorking } from './declared.ts';
import { dueFrom, editsSinceCheckpoint } from './due.ts';
import { openEscalations } from './escalations.ts';
import { doubtsAboutObjections } from './gate.ts';
import type { Task } from './tasks.ts';
import type { Teammate } from './teammates.ts';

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
          `${id} blocks ${task.id}. Fix it or reject it with your reason: ${session.command} resolve ${id} FIXED|REJECTED "why"`,
        )
      : { action: 'resolve', advice: id },
  }));
}

/** A stop that the hook let through needs the lead for as long as one of its objections is open. */
function gatesThatGaveWay(session: Session): Need[] {
  const latest = new Map(
    session.events.filter(({ name }) => name === 'gate_gave_way').map((event) => [event.agent ?? '', event]),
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
  const turn = session.drives.findLastIndex((drive) => drive.task === id && drive.driver === driver);
  const [before, drive] = [session.drives[turn - 1], session.drives[turn]];
  const need = (kind: Need['kind'], subject: string, text: string): Need => ({
    kind,
    subject,
    text,
    since: drive?.at ?? null,
    remedy: { action: 'assign', task: id },
  });
  const isTwiceRunning = before?.driver === driver && !drive?.isOverride && session.teammates.length > 1;
  return [
    ...(navigator === null ? [need('no_navigator', id, `${driver} drives ${id} with no navigator`)] : []),
    ...(navigator === driver
      ? [need('rotation', driver, `${driver} is navigating its own driving on ${id}`)]
      : []),
    ...(isTwiceRunning && navigator !== driver
      ? [need('rotation', driver, `${driver} drives twice running: ${before.task}, then ${id}`)]
      : []),
  ];
}

/** The edits that an agent made in its present seat, and not in an earlier one. */
function editsInSeat(session: Session, agent: Teammate, own: readonly Edit[]): readonly Edit[] {
  const previous = session.drives.findLast(({ task }) => task !== agent.task);
  if (agent.seatedAt === null && agent.role === 'driver' && previous?.driver !== agent.name) {
    const handover = editsOf(session.editLog).findLast(
      (edit) => edit.isEdit && edit.agent === previous?.driver && edit.at <= (agent.declared?.updatedAt ?? 0),
    );
    return own.filter(({ line }) => line > (handover?.line ?? 0));
  }
  const since = wholeSeconds(agent.seatedAt ?? agent.declared?.updatedAt ?? 0);
  // Times are to the second. In the second of a rotation, an edit by the former driver was still its own to make.
  return own.filter(({ at }) => (previous?.driver === agent.name ? at > since : at >= since));
}

export function isSessionFile(path: string): boolean {
  return /(^|\/)\.popcorn-xp\//.test(path);
}

export function isInWriteSet(writeSet: readonly string[], written: string): boolean {
  const path = normalScope(written);
  // Other hooks may log a path whole, and agents may give their write set that way.
  const sameEnding = (scope: string): boolean =>
    path.startsWith('/')
      ? `${path}/`.includes(`/${scope}/`)
      : scope.startsWith('/') && scope.endsWith(`/${path}`);
  return writeSet.some((scope) => covers(scope, path) || sameEnding(scope));
}

function strayEdits(session: Session): Need[] {
  const editsBy = groupBy(
    editsOf(session.editLog).filter(({ isEdit }) => isEdit),
    ({ agent }) => agent,
  );
  return session.teammates.flatMap((agent): Need[] => {
    const { name, role, writeSet } = agent;
    const own = editsBy.get(name);
    if (!own || role === null || !isWorking(agent) || (role === 'driver' && writeSet.length === 0)) return [];
    const byPath = groupBy(editsInSeat(session, agent, own), ({ path }) => path);
    const paths = [...byPath.keys()].filter(
      (path) => !isSessionFile(path) && !(role === 'driver' && isInWriteSet(writeSet, path)),
    );
    if (paths.length === 0) return [];
    const named = listed(paths.length > 3 ? [...paths.slice(0, 2), `${paths.length - 2} more`] : paths);
    const fault = role === 'driver' ? 'outside the write set' : `as ${role}, with no write set`;
    const request = `You edited ${named} ${fault}. Undo that, or tell me why it is needed.`;
    return [
      {
        kind: 'outside_write_set',
        subject: name,
        text: `${name} edited ${named} ${fault}`,
        since: byPath.get(paths[0] ?? '')?.[0]?.at ?? null,
        remedy: nudgeRemedy(name, request),
      },
    ];
  });
}

/** A soft lock stands until the next checkpoint tells the pair what was changed. */
function softLocks(session: Session): Need[] {
  const latest = new Map(
    editsSinceCheckpoint(session)
      .filter(({ softLock, agent }) => softLock !== null && isTeammate(agent))
      .map((edit) => [edit.path, edit]),
  );
  return [...latest.values()]
    .slice(-20)
    .map(({ agent, path, softLock, at }) => ({
      kind: 'soft_lock',
      subject: path,
      text: `${agent} edited ${path}, which ${softLock ?? ''} had edited last`,
      since: at,
      remedy: nudgeRemedy(
        agent,
        `${softLock ?? ''} edited ${path} before you. Check that you kept their change, then log a checkpoint.`,
      ),
    }));
}

function handIns(session: Session): Need[] {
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

/** What in the session needs the lead, apart from silence, which the board judges. */
export function pairingNeeds(session: Session): Need[] {
  if (session.isClosed) return [];
  const unfinished = session.tasks.filter(({ status }) => status === 'in_progress' || status === 'open');
  return [
    ...objections(session),
    ...gatesThatGaveWay(session),
    ...unreadable(session),
    ...escalations(session),
    ...unfinished.flatMap((task) => seating(session, task)),
    ...strayEdits(session),
    ...softLocks(session),
    ...handIns(session),
  ];
}
