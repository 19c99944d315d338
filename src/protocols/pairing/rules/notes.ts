import { unescapeLines } from '../../../files/reading/escaping.ts';
import { memo } from '../../../platform/memo.ts';
import { linesOf } from '../../../platform/words.ts';
import { filesOf, type ReadFile } from '../../../files/reading/files.ts';
import { agentName, sameAgent } from '../../names.ts';
import { FILES } from '../files.ts';
import { hasRealText, isSubstantial, readyIn, textsUnder } from '../formats/notes.ts';
import type { Session } from '../session.ts';
import { isRemoved } from './declared.ts';
import { boardTaskId } from '../task-id.ts';
import type { Teammate } from './teammates.ts';

// What agents hand in: READY notes, snapshots, handoffs and retros.

export interface Ready {
  readonly agent: string;
  readonly task: string | null;
  readonly kind: string;
  readonly notes: string;
}

export const readyFileOf = memo(({ key, doc }: ReadFile<string>): Ready => {
  // Names and task IDs may both hold "-T", and a number after it is the likelier ID.
  const [, agent = key, task = ''] = /^(.*)-(T\d.*)$/i.exec(key) ?? /^(.*?)-(T.+)$/.exec(key) ?? [];
  return { agent: agentName(agent), task: boardTaskId(task), ...readyIn(doc ?? '') };
});

export function readiesOf(session: Session): Ready[] {
  return filesOf(session.files, FILES.readies).map((file) => readyFileOf(file));
}

/** A driver that has submitted navigates next, and may give its READY before it is seated. */
export function readyFor(session: Session, agent: string, task: string): Ready | undefined {
  return readiesOf(session).find((ready) => ready.task === task && sameAgent(ready.agent, agent));
}

/** The agent's READY for the task it is on. */
export function readyOf(session: Session, { name, task, declared }: Teammate): Ready | null {
  const own = readiesOf(session).filter(({ agent }) => sameAgent(agent, name));
  const state = declared?.task === task ? declared.state : null;
  // The reference script carries the flag over to the next task, so it counts only where no note says otherwise.
  if (own.length === 0 && state?.navigator_ready) {
    return { agent: name, task, kind: state.navigator_artifact_kind, notes: '' };
  }
  return own.find((ready) => ready.task === task) ?? null;
}

export function snapshotsOf(session: Session): { agent: string; tasks: (string | null)[]; text: string }[] {
  return filesOf(session.files, FILES.snapshots).map(({ key, doc }) => ({
    agent: agentName(key),
    tasks: textsUnder(doc ?? '', /^task$/i).map(boardTaskId),
    text: doc?.trim() ?? '',
  }));
}

export function handoffOf(session: Session, agent: string): string | null {
  const text = session.fileFor(FILES.handoffs, agent)?.doc;
  return text && isSubstantial(text) ? text.trim() : null;
}

export function retroOf(session: Session, agent: string): string | null {
  const text = session.fileFor(FILES.retros, agent)?.doc;
  return text && hasRealText(text) ? unescapeLines(linesOf(text.trim())) : null;
}

export function owesRetro(session: Session, agent: string): boolean {
  return (
    session.retrosRequestedAt !== null &&
    retroOf(session, agent) === null &&
    handoffOf(session, agent) === null
  );
}

export function owesHandoff(session: Session, agent: string): boolean {
  return session.fileFor(FILES.compactStop, agent) !== undefined && handoffOf(session, agent) === null;
}

/** In Agent Teams a compacted teammate makes way for a fresh one, which starts from its handoff. */
export function isToRetire(session: Session, agent: string): boolean {
  return (
    session.mode === 'team' &&
    session.teammate(agent)?.phase !== 'shutdown' &&
    session.fileFor(FILES.compactStop, agent) !== undefined &&
    handoffOf(session, agent) !== null
  );
}

/** Everyone who is asked for a retro or has given one. */
export function retroRoll(session: Session): { agent: string; retro: string | null; hasHandoff: boolean }[] {
  const asked = session.teammates
    .filter(({ declared }) => declared && !isRemoved(declared))
    .map(({ name }) => name);
  const given = filesOf(session.files, FILES.retros).map(({ key }) => agentName(key));
  return [...asked, ...given.filter((name) => !asked.some((each) => sameAgent(each, name)))].map((agent) => ({
    agent,
    retro: retroOf(session, agent),
    hasHandoff: handoffOf(session, agent) !== null,
  }));
}
