import { fileOf } from '../../../files/reading/files.ts';
import { groupBy } from '../../../platform/lists.ts';
import { memo } from '../../../platform/memo.ts';
import { parseTime } from '../../../platform/time.ts';
import { listed } from '../../../platform/words.ts';
import { isTeammate, LEAD, sameAgent } from '../../names.ts';
import { nudgeRemedy, type Need } from '../../report.ts';
import { UNCOMMITTED } from '../files.ts';
import { eventsNamed, payloadText, type SessionEvent } from '../formats/events.ts';
import type { Session } from '../session.ts';
import { adviceIdsIn, givesReason, type Advice, type Dated } from './advice.ts';
import { somePaths } from './verification.ts';

// Steps of the protocol that an agent has skipped. None was refused. Each stands until it is made good, or the lead dismisses it.

/** How a dismissal names what it takes off the list. */
export function noticeId({ kind, subject }: Pick<Need, 'kind' | 'subject'>): string {
  return `${kind}:${subject}`;
}

/** Whether it only tells the lead of something that happened. What blocks cannot be dismissed. */
export function isNotice({ kind, remedy }: Need): boolean {
  return remedy.action === 'dismiss' || kind === 'uncommitted';
}

const dismissedIn = memo(
  (dismissals: readonly SessionEvent[]) => new Set(dismissals.map((event) => payloadText(event, 'notice'))),
);

export function isDismissed(session: Session, need: Pick<Need, 'kind' | 'subject'>): boolean {
  return dismissedIn(eventsNamed(session.events, 'dismiss')).has(noticeId(need));
}

function notice(kind: Need['kind'], subject: string, text: string, since: number | null): Need {
  return { kind, subject, text, since, remedy: { action: 'dismiss', notice: noticeId({ kind, subject }) } };
}

const hasReason = memo(({ text }: Dated) => givesReason(text));

/** An objection that an agent has closed with nothing but an outcome. */
export function isAnsweredWithNoReason({ type, resolution }: Advice): boolean {
  return (
    type === 'OBJECTION' &&
    resolution !== null &&
    !hasReason(resolution) &&
    !sameAgent(resolution.author, LEAD)
  );
}

const answersWithNoReason = memo((advice: readonly Advice[]): Need[] =>
  advice.filter(isAnsweredWithNoReason).map(({ id, status, resolution }) => {
    const by = resolution?.author ? `, by ${resolution.author}` : '';
    return notice(
      'dismissed',
      id,
      `${id} was answered ${status} with no reason${by}`,
      resolution?.at ?? null,
    );
  }),
);

/** Whether it is a chat message or a checkpoint in which an objection's ID may stand. */
export function mayConfirm(event: SessionEvent): boolean {
  return (event.name === 'chat' || event.name === 'checkpoint') && /[a-z]{3}-\w+-\d/i.test(wordsOf(event));
}

function wordsOf(event: SessionEvent): string {
  return payloadText(event, 'message') || payloadText(event, 'summary');
}

const confirmations = memo((events: readonly SessionEvent[]) =>
  events.filter(mayConfirm).map((event) => ({ event, ids: adviceIdsIn(wordsOf(event)) })),
);

/** The objections that a completion did not confirm, and that its agent has not named to the pair since. */
function stillUnconfirmed(session: Session, completion: SessionEvent): string[] {
  const { unconfirmed } = completion.payload;
  if (!Array.isArray(unconfirmed) || unconfirmed.length === 0) return [];
  const later = confirmations(session.events).filter(
    ({ event }) => event.order > completion.order && sameAgent(event.agent, completion.agent),
  );
  return unconfirmed.map(String).filter((id) => !later.some(({ ids }) => ids.has(id.toUpperCase())));
}

function ofCompletions(session: Session, task: string, completions: readonly SessionEvent[]): Need[] {
  const [first] = completions;
  if (!first || !isTeammate(first.agent)) return [];
  const driver = payloadText(first, 'driver');
  const own = completions.findLast(({ agent }) => sameAgent(agent, driver));
  const missing = stillUnconfirmed(session, own ?? first);
  const by = (own ?? first).agent ?? '';
  return [
    ...(driver !== '' && !own
      ? [notice('completed_by_other', task, `${by} completed ${task}, which ${driver} was driving`, first.at)]
      : []),
    ...(missing.length > 0
      ? [
          notice(
            'unconfirmed',
            task,
            `${by} completed ${task} without confirming ${listed(missing)}`,
            first.at,
          ),
        ]
      : []),
  ];
}

function uncommitted(session: Session): Need[] {
  const work = fileOf(session.files, UNCOMMITTED)?.doc?.value;
  if (!work) return [];
  const { task, agent, at, paths } = work;
  return [
    {
      kind: 'uncommitted',
      subject: task,
      text: `${agent} left ${somePaths(paths)} uncommitted after ${task}`,
      since: parseTime(at),
      remedy: nudgeRemedy(agent, `Commit your work on ${task}, and only that: ${listed(paths.slice(0, 20))}`),
    },
  ];
}

export function skippedSteps(session: Session): Need[] {
  const completions = groupBy(eventsNamed(session.events, 'task_complete'), ({ task }) => task ?? '');
  return [
    ...answersWithNoReason(session.advice),
    ...[...completions].flatMap(([task, own]) => ofCompletions(session, task, own)),
    ...uncommitted(session),
  ].filter((need) => !isDismissed(session, need));
}
