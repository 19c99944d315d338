import { fileOf } from '../../../files/reading/files.ts';
import { groupBy } from '../../../platform/lists.ts';
import { parseTime } from '../../../platform/time.ts';
import { listed } from '../../../platform/words.ts';
import { isTeammate, LEAD, sameAgent } from '../../names.ts';
import { nudgeRemedy, type Need } from '../../report.ts';
import { UNCOMMITTED } from '../files.ts';
import { eventsNamed, payloadText, type SessionEvent } from '../formats/events.ts';
import type { Session } from '../session.ts';
import { adviceIdsIn, givesReason, type Advice } from './advice.ts';
import { somePaths } from './verification.ts';

// Steps of the protocol that an agent has skipped. None was refused. Each stands until it is made good, or the lead dismisses it.

/** How a dismissal names what it takes off the list. */
export function noticeId({ kind, subject }: Pick<Need, 'kind' | 'subject'>): string {
  return `${kind}:${subject}`;
}

export function isDismissed(session: Session, need: Pick<Need, 'kind' | 'subject'>): boolean {
  return eventsNamed(session.events, 'dismiss').some(
    (event) => payloadText(event, 'notice') === noticeId(need),
  );
}

function notice(kind: Need['kind'], subject: string, text: string, since: number | null): Need {
  return { kind, subject, text, since, remedy: { action: 'dismiss', notice: noticeId({ kind, subject }) } };
}

/** An objection that an agent has closed with nothing but an outcome. */
export function isAnsweredWithNoReason({ type, resolution }: Advice): boolean {
  return (
    type === 'OBJECTION' &&
    resolution !== null &&
    !sameAgent(resolution.author, LEAD) &&
    !givesReason(resolution.text)
  );
}

function answersWithNoReason(session: Session): Need[] {
  return session.advice
    .filter(isAnsweredWithNoReason)
    .map(({ id, status, resolution }) =>
      notice(
        'dismissed',
        id,
        `${id} was answered ${status} with no reason${resolution?.author ? `, by ${resolution.author}` : ''}`,
        resolution?.at ?? null,
      ),
    );
}

/** The objections that a completion did not confirm, and that its agent has not named to the pair since. */
function stillUnconfirmed(session: Session, completion: SessionEvent): string[] {
  const { unconfirmed } = completion.payload;
  if (!Array.isArray(unconfirmed) || unconfirmed.length === 0) return [];
  const later = [...eventsNamed(session.events, 'chat'), ...eventsNamed(session.events, 'checkpoint')].filter(
    ({ order, agent }) => order > completion.order && sameAgent(agent, completion.agent),
  );
  const named = adviceIdsIn(
    later.map((event) => payloadText(event, 'message') || payloadText(event, 'summary')).join(' '),
  );
  return unconfirmed.map(String).filter((id) => !named.has(id.toUpperCase()));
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

export function lapses(session: Session): Need[] {
  const completions = groupBy(eventsNamed(session.events, 'task_complete'), ({ task }) => task ?? '');
  return [
    ...answersWithNoReason(session),
    ...[...completions].flatMap(([task, own]) => ofCompletions(session, task, own)),
    ...uncommitted(session),
  ].filter((need) => !isDismissed(session, need));
}
