import { sameAgent } from '../protocols/names.ts';
import { FILES } from '../protocols/pairing/files.ts';
import { NO_READY, NO_WORK } from '../protocols/pairing/operations/team-write.ts';
import { isWorking } from '../protocols/pairing/rules/declared.ts';
import type { Session } from '../protocols/pairing/session.ts';
import { filesOf } from '../files/reading/files.ts';
import { jsonText } from '../platform/validate.ts';
import type { Finding } from './finding.ts';

// Where a task has a meta.json, its seats are right and everything else is brought in line.

export function strayDriverLock(session: Session): Finding[] {
  const { driverLock: lock, folder } = session;
  const path = `${folder}/.active-driver.json`;
  const driven = session.tasks.filter(
    ({ meta, status, driver }) => meta !== null && status === 'in_progress' && driver !== null,
  );
  const hasTornMeta = filesOf(session.files, FILES.metas).some(
    ({ key, doc }) => key === lock?.task && !doc?.value,
  );
  const [seated] = driven;
  if (
    hasTornMeta ||
    (lock ? driven.some(({ id, driver }) => id === lock.task && sameAgent(driver, lock.agent)) : !seated)
  ) {
    return [];
  }
  const says =
    lock === null
      ? 'is missing'
      : lock.agent === null
        ? 'cannot be read'
        : `names ${lock.agent} on ${lock.task ?? 'no task'}`;
  return [
    {
      fault: `the driver lock ${path} ${says}, and ${seated ? `${seated.driver ?? ''} drives ${seated.id}` : 'nobody holds a driver’s seat'}`,
      cure: seated ? 'write it from the seats' : 'remove it',
      replaces: lock ? [path] : [],
      repair: ({ batch }) =>
        seated
          ? batch.replace(path, jsonText({ task_id: seated.id, agent: seated.driver }))
          : batch.remove(path),
    },
  ];
}

export function strayStates(session: Session): Finding[] {
  return session.teammates.flatMap(({ name, role, phase, task, declared }): Finding[] => {
    if (!declared?.state || declared.phase === 'shutdown') return [];
    const seatless =
      role === 'driver' &&
      isWorking(declared) &&
      session.task(task)?.meta &&
      !sameAgent(session.task(task)?.driver, name);
    const hasMoved =
      task === null
        ? isWorking(declared) && declared.task !== null
        : declared.task !== task || declared.role !== role;
    if (!hasMoved && !seatless) return [];
    const isSeated = task !== null && !seatless;
    const path = session.fileFor(FILES.states, name)?.path ?? '';
    const fields = isSeated
      ? { role, phase, task_id: task, ...NO_READY }
      : { ...NO_WORK, phase: phase === 'completed' ? phase : 'bench' };
    return [
      {
        fault: `${path} says ${declared.role ?? 'no role'} on ${declared.task ?? 'no task'}, and by the seats ${name} ${isSeated ? `is the ${role ?? ''} of ${task}` : 'holds none there'}`,
        cure: 'bring the state in line with the seats',
        replaces: [path],
        // Every completed task leaves its navigator's state behind, and that holds nobody up.
        isHarmless: phase === 'completed' && declared.role !== 'driver',
        repair: (write) => write.setState(name, fields),
      },
    ];
  });
}
