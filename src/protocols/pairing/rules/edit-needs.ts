import { groupBy } from '../../../platform/lists.ts';
import { wholeSeconds } from '../../../platform/time.ts';
import { listed } from '../../../platform/words.ts';
import { agentKey, isTeammate, sameAgent } from '../../names.ts';
import { nudgeRemedy, type Need } from '../../report.ts';
import { recentEdits, type Edit } from '../formats/edits.ts';
import type { Session } from '../session.ts';
import { isWorking } from './declared.ts';
import { editsSinceCheckpoint } from './due.ts';
import { readyOf } from './notes.ts';
import type { Teammate } from './teammates.ts';
import { isInWriteSet, isPlanFile, isSessionFile } from './write-sets.ts';

// What the edit log shows that needs the lead.

/** The edits that an agent made in its present seat, and not in an earlier one. */
function editsInSeat(session: Session, agent: Teammate, own: readonly Edit[]): readonly Edit[] {
  const previous = session.drives.findLast(({ task }) => task !== agent.task);
  if (agent.seatedAt === null && agent.role === 'driver' && !sameAgent(previous?.driver, agent.name)) {
    const handover = recentEdits(session.editLog).findLast(
      (edit) =>
        edit.isEdit && sameAgent(edit.agent, previous?.driver) && edit.at <= (agent.declared?.updatedAt ?? 0),
    );
    return own.filter(({ line }) => line > (handover?.line ?? 0));
  }
  const since = wholeSeconds(agent.seatedAt ?? agent.declared?.updatedAt ?? 0);
  // Times are to the second. In the second of a rotation, an edit by the former driver was still its own to make.
  return own.filter(({ at }) => (sameAgent(previous?.driver, agent.name) ? at > since : at >= since));
}

export function strayEdits(session: Session): Need[] {
  const editsBy = groupBy(
    recentEdits(session.editLog).filter(({ isEdit }) => isEdit),
    ({ agent }) => agentKey(agent),
  );
  return session.teammates.flatMap((agent): Need[] => {
    const { name, role, writeSet } = agent;
    const own = editsBy.get(agentKey(name));
    if (!own || role === null || !isWorking(agent) || (role === 'driver' && writeSet.length === 0)) return [];
    const byPath = groupBy(editsInSeat(session, agent, own), ({ path }) => path);
    const paths = [...byPath.keys()].filter(
      (path) =>
        !isSessionFile(path) &&
        !isPlanFile(session, path) &&
        !(role === 'driver' && isInWriteSet(writeSet, path)),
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
export function softLocks(session: Session): Need[] {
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

/** The navigator whose READY the driver should wait for. Null when it is in, or nobody navigates. */
function awaitedNavigator(session: Session, driver: Teammate | undefined): Teammate | null {
  const task = driver?.role === 'driver' ? session.task(driver.task) : undefined;
  const navigator = task?.status === 'in_progress' ? session.teammate(task.navigator) : undefined;
  return navigator && navigator.task === task?.id && readyOf(session, navigator) === null ? navigator : null;
}

/** What to tell a driver who edits before READY, or null. The session must hold the seats and the READY notes. */
export function beforeReadyNotice(session: Session, driver: string): string | null {
  const navigator = awaitedNavigator(session, session.teammate(driver));
  return (
    navigator &&
    `${navigator.name} has not published READY for ${navigator.task ?? ''}. Edits are meant to wait for it, so the lead is told.`
  );
}

export function editsBeforeReady(session: Session): Need[] {
  return session.teammates.flatMap((driver): Need[] => {
    const navigator = awaitedNavigator(session, driver);
    if (!navigator || driver.task === null) return [];
    const own = recentEdits(session.editLog).filter(
      ({ isEdit, agent, path }) => isEdit && sameAgent(agent, driver.name) && !isSessionFile(path),
    );
    const [first] = editsInSeat(session, driver, own);
    if (!first) return [];
    return [
      {
        kind: 'before_ready',
        subject: driver.task,
        text: `${driver.name} edits ${driver.task} before ${navigator.name} has published READY`,
        since: first.at,
        remedy: nudgeRemedy(
          navigator.name,
          `${driver.name} is editing already. Publish READY now: pair ready "the risks, in brief"`,
        ),
      },
    ];
  });
}
