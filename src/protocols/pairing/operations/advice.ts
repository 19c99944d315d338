import { Refusal } from '../../../platform/errors.ts';
import { checkMessageSize, checkRoomFor } from '../../../platform/limits.ts';
import { isOneOf } from '../../../platform/lists.ts';
import { excerpt, listed, oneLine } from '../../../platform/words.ts';
import { agentName } from '../../names.ts';
import { ADVICE_TYPES, ID_PREFIXES, OUTCOMES, type AdviceType } from '../formats/advice-lines.ts';
import { payloadText } from '../formats/events.ts';
import { ledgerEntry } from '../formats/ledger-text.ts';
import {
  adviceTaskPart,
  givesReason,
  isLost,
  nextAdviceId,
  NO_DETAIL,
  type Advice,
} from '../rules/advice.ts';
import { gateRefusal } from '../rules/gate.ts';
import type { Session } from '../session.ts';
import { checkLine, checkText } from './checks.ts';
import { changeTeam, type Actor, type TeamWrite } from './team-write.ts';

function readableAdvice(session: Session): readonly Advice[] {
  if (session.ledgerFault === null) return session.advice;
  throw new Refusal(
    `${session.folder}/ADVICE.md cannot be read: ${session.ledgerFault}. It may hold an objection, so the lead must first run: popcorn settle files`,
  );
}

export function refuseIfBlocked(session: Session, what: string): void {
  const refusal = gateRefusal(session, what);
  if (refusal !== null) throw new Refusal(refusal);
}

function appendEntry(write: TeamWrite, id: string, heading: string, text: string): void {
  write.batch.append(write.path('ADVICE.md'), ledgerEntry(id, heading, text));
}

type Raised = Pick<Advice, 'id' | 'type' | 'author' | 'text'>;

/** Writes open advice into the ledger, and no event. */
export function enterAdvice(write: TeamWrite, { id, type, author, text }: Raised): void {
  appendEntry(write, id, `${type} ${id} — open${author ? ` (by ${author})` : ''}`, text);
}

export function writeAdvice(write: TeamWrite, advice: Raised): void {
  const { id, type, author, text } = advice;
  enterAdvice(write, advice);
  // The event keeps an objection whole, so that it outlives a ledger that is overwritten.
  write.event('advice', {
    id,
    type,
    ...(author && { agent: agentName(author) }),
    ...(type === 'OBJECTION' && { text }),
  });
}

function checkType(type: string): AdviceType {
  if (isOneOf(ADVICE_TYPES, type)) return type;
  throw new Refusal(
    `${JSON.stringify(excerpt(type, 40))} is not a type of advice. Use ${listed(ADVICE_TYPES, 'or')}, in capitals.`,
  );
}

/** The part of a well-formed ID that names its task. */
function checkId(id: string, type: AdviceType): string {
  const [, prefix, taskPart] = /^([A-Z]{3})-(\w{1,64})-\d{1,9}$/.exec(id) ?? [];
  if (prefix === ID_PREFIXES[type] && taskPart !== undefined) return taskPart;
  throw new Refusal(
    `${JSON.stringify(excerpt(id, 80))} is not an ID for ${type}. Use ${ID_PREFIXES[type]}-TASK-NUMBER, as in ${ID_PREFIXES[type]}-3-01.`,
  );
}

export interface NewAdvice {
  readonly type: string;
  /** A chosen ID, or the task whose next free ID is to be taken. */
  readonly id: string | { readonly nextFor: string | null };
  readonly author: string;
  readonly text: string;
}

/** Raises advice and gives its ID. The same ID and text again is a harmless retry. */
export async function raiseAdvice(actor: Actor, advice: NewAdvice): Promise<string> {
  const type = checkType(advice.type);
  const taskPart =
    typeof advice.id === 'string' ? checkId(advice.id, type) : adviceTaskPart(advice.id.nextFor);
  const author = checkLine(advice.author, 'author');
  const text = checkText(advice.text, 'advice');
  return changeTeam(actor, {}, (write) => {
    const ledger = readableAdvice(write.session);
    const free = nextAdviceId(ledger, type, taskPart);
    const id = typeof advice.id === 'string' ? advice.id : free;
    const used = ledger.find((item) => item.id.toUpperCase() === id.toUpperCase());
    const isTextKnown = used && (!isLost(used) || (used.event && payloadText(used.event, 'text') !== ''));
    if (used && (!isTextKnown || oneLine(used.text) === oneLine(text))) {
      if (isLost(used)) enterAdvice(write, { id, type, author, text });
      return id;
    }
    if (used) {
      throw new Refusal(
        `${id} is taken by other advice: ${excerpt(used.text)}. The next free ID is ${free}.`,
      );
    }
    checkRoomFor('advice', write.session.advice.length);
    writeAdvice(write, { id, type, author, text });
    return id;
  });
}

export interface Resolved {
  readonly id: string;
  readonly status: string;
  /** False when it had been resolved before, and the first resolution stands. */
  readonly isNew: boolean;
  /** It is an objection, and the answer gives no reason. */
  readonly lacksReason: boolean;
}

export async function resolveAdvice(
  actor: Actor,
  typedId: string,
  typedOutcome: string,
  detail: string,
): Promise<Resolved> {
  const canonical = (word: string): string => word.trim().replace(/:$/, '').toUpperCase();
  const outcome = canonical(typedOutcome);
  if (!isOneOf(OUTCOMES, outcome)) {
    throw new Refusal(
      `${JSON.stringify(excerpt(typedOutcome, 40))} is not an outcome. Use ${listed(OUTCOMES, 'or')}.`,
    );
  }
  checkMessageSize(detail);
  return changeTeam(actor, {}, (write) => {
    const item = readableAdvice(write.session).find(({ id }) => id.toUpperCase() === canonical(typedId));
    if (!item) {
      throw new Refusal(
        `There is no advice ${excerpt(typedId, 80)}. List what is open with: ${write.session.command} advice-status open`,
      );
    }
    const { id, status } = item;
    // An answer that gave no reason may be given again with one.
    const addsReason =
      status === outcome &&
      !givesReason(item.resolution?.text ?? '') &&
      givesReason(detail) &&
      item.type === 'OBJECTION';
    if (status !== 'OPEN' && !addsReason) return { id, status, isNew: false, lacksReason: false };
    if (isLost(item)) enterAdvice(write, item);
    appendEntry(write, id, `${id} — ${outcome}`, detail.trim() === '' ? NO_DETAIL : detail);
    write.event('resolve', { id, outcome });
    return {
      id,
      status: outcome,
      isNew: true,
      lacksReason: item.type === 'OBJECTION' && !givesReason(detail),
    };
  });
}
