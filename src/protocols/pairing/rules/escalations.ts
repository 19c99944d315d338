import type { BlocksDoc } from '../../../files/reading/blocks.ts';
import { filesOf, type ReadFile } from '../../../files/reading/files.ts';
import { memo } from '../../../platform/memo.ts';
import { isTeammate } from '../../names.ts';
import { FILES } from '../files.ts';
import { chatOf, type ChatMessage } from '../formats/chat.ts';
import type { Session } from '../session.ts';
import { boardTaskId } from '../task-id.ts';

// An escalation is a message in a task's chat. It stands until the lead's decision follows it there.

export const DECISIONS = ['redirect', 'reset', 'continue'] as const;
export type Decision = (typeof DECISIONS)[number];

export interface Escalation {
  readonly task: string;
  readonly by: string;
  readonly text: string;
  readonly at: number | null;
  /** Null while it stands. */
  readonly answer: { readonly decision: Decision; readonly text: string; readonly at: number | null } | null;
}

/** The kind of the chat message that holds a decision. */
export function decisionKind(decision: Decision): string {
  return `decision:${decision}`;
}

/** The word as a label, as in "ESCALATION: …" or "This is an ESCALATION", and not a mention of an earlier one. */
function raisesEscalation({ from, kind, text }: ChatMessage): boolean {
  if (!isTeammate(from)) return false;
  if (/^escalat/i.test(kind) || /^\W*[Ee]scalation:/.test(text)) return true;
  if (!text.includes('ESCALATION')) return false;
  return /(?<!\b(?:[Tt]he|[Mm]y|[Yy]our|[Tt]hat|[Nn]o|\w's|(?:not|for) an) )\bESCALATION\b/.test(text);
}

function decisionIn({ from, kind }: ChatMessage): Decision | null {
  return DECISIONS.find((decision) => kind === decisionKind(decision) && !isTeammate(from)) ?? null;
}

const isAboutEscalation = (message: ChatMessage): boolean =>
  raisesEscalation(message) || decisionIn(message) !== null;

const escalationsIn = memo(({ key, doc }: ReadFile<BlocksDoc>): readonly Escalation[] => {
  const task = boardTaskId(key) ?? key;
  const decided: Escalation[] = [];
  const standing: Escalation[] = [];
  for (const message of doc ? chatOf(doc).filter(isAboutEscalation) : []) {
    const { from, text, at } = message;
    const decision = decisionIn(message);
    if (decision === null) standing.push({ task, by: from, text, at, answer: null });
    else for (const raised of standing.splice(0)) decided.push({ ...raised, answer: { decision, text, at } });
  }
  return [...decided, ...standing];
});

/** Every escalation of the session, with its decision. */
export function escalationsOf(session: Session): Escalation[] {
  return filesOf(session.files, FILES.chats).flatMap((file) => escalationsIn(file));
}

/** Those that wait for the lead. Dropping the task is a decision too; completing it is not. */
export function openEscalations(session: Session): Escalation[] {
  return escalationsOf(session).filter(
    ({ answer, task }) => answer === null && session.task(task)?.status !== 'abandoned',
  );
}
