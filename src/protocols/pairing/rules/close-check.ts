import { fileOf, filesOf } from '../../../files/reading/files.ts';
import { count } from '../../../platform/words.ts';
import { agentName, UNKNOWN } from '../../names.ts';
import { FILES } from '../files.ts';
import { isSubstantial, unfilledLines } from '../formats/notes.ts';
import type { Session } from '../session.ts';
import { boardTaskId } from '../task-id.ts';
import { openEscalations } from './escalations.ts';
import { blockersOfCompletion, type Blocker } from './gate.ts';
import { owesHandoff, owesRetro } from './notes.ts';
import { seatsIn } from './tasks.ts';
import { verificationState, verificationText } from './verification.ts';

export type CloseCode =
  | Blocker['code']
  | 'unverified'
  | 'driver_lock'
  | 'task_active'
  | 'compaction_pending'
  | 'handoff_missing'
  | 'retro_missing';

export interface CloseReason {
  readonly code: CloseCode;
  readonly subject: string;
  readonly text: string;
}

/** Why the session may not be closed. None means that close-check passes. */
export function closeReasons(session: Session): CloseReason[] {
  const { files, driverLock, verification } = session;
  const reasons: CloseReason[] = blockersOfCompletion(session);
  const add = (code: CloseCode, subject: string, text: string): number =>
    reasons.push({ code, subject, text });
  const agentsWith = (kind: typeof FILES.compactStop): string[] =>
    filesOf(files, kind).map(({ key }) => agentName(key));

  if (driverLock) {
    add(
      'driver_lock',
      driverLock.agent ?? UNKNOWN,
      `${driverLock.agent ?? 'someone'} holds the driver lock for ${driverLock.task ?? 'a task'}`,
    );
  }
  for (const { key, doc, fault } of filesOf(files, FILES.metas)) {
    if (fault !== null) {
      add('task_active', boardTaskId(key) ?? key, `${key} cannot be read (${fault}), and may be in progress`);
    }
    const held = doc?.value ? Object.values(seatsIn(doc.value)).filter(Boolean) : [];
    if (doc?.value?.status !== 'in_progress' && held.length === 0) continue;
    add(
      'task_active',
      boardTaskId(key) ?? key,
      `${key} is in progress${held.length > 0 ? `, with ${held.join(', ')} seated` : ''}`,
    );
  }
  for (const agent of agentsWith(FILES.compactPending)) {
    add('compaction_pending', agent, `${agent} is in the middle of a compaction`);
  }
  for (const agent of agentsWith(FILES.compactStop)) {
    if (owesHandoff(session, agent)) {
      add('handoff_missing', agent, `${agent} was compacted, and has written no handoff of 5 lines`);
    }
  }
  for (const { name, declared } of session.teammates) {
    if (declared && owesRetro(session, name)) add('retro_missing', name, `${name} has handed in no retro`);
  }
  if (verification && verificationState(verification) !== 'passed') {
    const remedy = `popcorn verify${verification.command === null ? ' --run COMMAND' : ''}`;
    add(
      'unverified',
      'verification',
      `The verification needs a pass: ${verificationText(verification)}. Run: ${remedy}`,
    );
  }
  return reasons;
}

export function hasRetroFile(session: Session): boolean {
  return isSubstantial(fileOf(session.files, FILES.retroFile)?.doc);
}

/** Closing wants RETRO.md too, but only in subagent mode. */
export function lacksRetroFile(session: Session): boolean {
  return session.mode === 'subagent' && !hasRetroFile(session);
}

export interface CloseNote {
  readonly code: 'retro_unfilled' | 'escalation' | 'in_flight';
  readonly subject: string;
  readonly text: string;
}

/** What the lead should know before closing, and does not stop the close. */
export function closeAdvice(session: Session): CloseNote[] {
  const unfilled = unfilledLines(fileOf(session.files, FILES.retroFile)?.doc ?? '').length;
  // The protocol's own check cannot see work that has no meta.json.
  const inFlight = session.tasks.filter(({ meta, status }) => meta === null && status === 'in_progress');
  const text = `RETRO.md has ${count(unfilled, 'placeholder')} in {braces} still unfilled`;
  return [
    ...(unfilled > 0 ? [{ code: 'retro_unfilled', subject: 'RETRO.md', text } as const] : []),
    ...openEscalations(session).map(({ task, by }): CloseNote => ({
      code: 'escalation',
      subject: task,
      text: `${by}'s escalation of ${task} has no decision`,
    })),
    ...inFlight.map(({ id }): CloseNote => ({
      code: 'in_flight',
      subject: id,
      text: `${id} seems to be under way`,
    })),
  ];
}
