import { fileOf } from '../../../files/reading/files.ts';
import { excerpt } from '../../../platform/words.ts';
import { FILES } from '../files.ts';
import type { Session } from '../session.ts';
import { blockingAdvice } from './advice.ts';

// The gate fails closed: what may be an objection blocks as one does, until the lead has settled it.

export interface Blocker {
  readonly code: 'open_objection' | 'ledger_unreadable' | 'ledger_unclear';
  /** An objection's ID, a file's name, or `ADVICE.md:LINE`. */
  readonly subject: string;
  readonly text: string;
}

/** The files that tell whether an objection is open, where they cannot be read. */
export function unreadableRecords({ files }: Session): { name: string; path: string; fault: string }[] {
  return [fileOf(files, FILES.ledger), fileOf(files, FILES.events)].flatMap((file) =>
    file?.fault ? [{ name: file.path.replace(/^.*\//, ''), path: file.path, fault: file.fault }] : [],
  );
}

/** What keeps anyone from saying that no objection is open. Only the lead can lift these. */
export function doubtsAboutObjections(session: Session): Blocker[] {
  return [
    ...unreadableRecords(session).map(({ name, fault }): Blocker => ({
      code: 'ledger_unreadable',
      subject: name,
      text: `${name} cannot be read (${fault}), and may hold an objection`,
    })),
    ...session.ledger.suspects.map(({ line, text }): Blocker => ({
      code: 'ledger_unclear',
      subject: `ADVICE.md:${line}`,
      text: `ADVICE.md line ${line} may be an objection: ${excerpt(text)}`,
    })),
  ];
}

/** Everything that stops any task from being completed. */
export function blockersOfCompletion(session: Session): Blocker[] {
  return [
    ...blockingAdvice(session.advice).map(({ id, text }): Blocker => ({
      code: 'open_objection',
      subject: id,
      text: `${id} is open: ${excerpt(text)}`,
    })),
    ...doubtsAboutObjections(session),
  ];
}

/** What to tell an agent who may not do `what`, such as "Completing T2". Null when nothing blocks. */
export function gateRefusal(session: Session, what: string): string | null {
  const open = blockingAdvice(session.advice).slice(0, 10);
  const doubts = doubtsAboutObjections(session).slice(0, 10);
  const answer = [
    `${what} is blocked by open objections. Answer each with: ${session.command} resolve ID FIXED|REJECTED "why"`,
    ...open.map(({ id, text }) => `  ${id}: ${excerpt(text, 300)}`),
  ];
  const settle = [
    `${what} is blocked by what may be an objection. Tell the lead, who settles it with: popcorn settle`,
    ...doubts.map(({ text }) => `  ${text}`),
  ];
  return [...(open.length > 0 ? answer : []), ...(doubts.length > 0 ? settle : [])].join('\n') || null;
}
