import { useMemo, type ReactElement } from 'react';
import { doingOf, sinceOf } from '../../../board/agent-text.ts';
import type { Agent } from '../../../board/agents.ts';
import { findAgent } from '../../../board/board.ts';
import { conversationsOf, type Conversation } from '../../../board/conversations.ts';
import { checksText, reviewStageOf } from '../../../board/review-text.ts';
import { latestEntries } from '../../../board/timeline.ts';
import { memo } from '../../../platform/memo.ts';
import { MINUTE } from '../../../platform/time.ts';
import { count } from '../../../platform/words.ts';
import { unseenLines } from '../../../protocols/code/report.ts';
import { withoutLauncher } from '../../../protocols/launcher.ts';
import { LEAD, sameAgent } from '../../../protocols/names.ts';
import { readyOf, type Ready } from '../../../protocols/pairing/rules/notes.ts';
import type { Role, Task } from '../../../protocols/pairing/rules/tasks.ts';
import type { Session } from '../../../protocols/pairing/session.ts';
import type { Entry } from '../../../protocols/report.ts';
import { fact, Headed, Pane, Paragraph, quote, Text, useRoom, type Row } from '../../components/index.ts';
import { age, joined, LIVENESS } from '../../phrases.ts';
import { shorten } from '../../terminal/width.ts';
import { useUi, type Ui } from '../../ui.ts';
import { isOpenAdvice } from '../advice/AdvicePane.tsx';
import { agentSubject } from '../agents/AgentsPane.tsx';
import { Entries, wordsOf } from '../timeline/Entries.tsx';

const TITLES: Record<Role, string> = { driver: 'Driver', navigator: 'Navigator', advisor: 'Advisor' };
/** The Timeline has the rest. */
const SCROLLBACK = 200;
/** The seat's heading and facts tell of these while they matter. */
const NOT_IN_SEATS = ['state', 'prompt', 'answer'];

interface Holder {
  readonly role: Role;
  readonly name: string;
  readonly task: Task;
  readonly isPast: boolean;
}

/** Who sits there now. Between tasks it is who sat there last, so that the panes do not go blank. */
export function seatHolder(session: Session, role: Role): Holder | null {
  const current = session.currentTask;
  const task = current ?? session.task(session.drives.at(-1)?.task ?? null);
  const unseated = session.teammates.find(
    (agent) => role === 'advisor' && agent.role === role && agent.task === current?.id,
  );
  const name = task?.[role] ?? unseated?.name;
  return name && task ? { role, name, task, isPast: current === null } : null;
}

/** A READY that stands only in the agent's state has no notes, and may have no kind. */
function readyText({ kind, notes }: Ready): string {
  const said = notes || 'no notes';
  return kind ? `${kind.replaceAll('_', ' ')}: ${said}` : said;
}

/** An answer heads its seat for this long. Messages keeps it. */
const ANSWER_STAYS = 10 * MINUTE;

function talkRows({ lines, state }: Conversation, now: number): (Row | false)[] {
  const [asked, last] = [lines.findLast(({ from }) => from === LEAD), lines.at(-1)];
  if (state !== 'queued' && now - (last?.at ?? 0) > ANSWER_STAYS) return [];
  const nudge = fact(
    'nudge',
    `${state}: ${withoutLauncher(asked?.text ?? '')}`,
    state === 'queued' ? 'warning' : 'muted',
  );
  return [nudge && { ...nudge, fit: 'line' }, quote('reply', last !== asked && last?.text, 'good')];
}

/** Most important first, since a small pane shows only the first few. */
function factsOf({ board, session }: Ui, { role, name, task, isPast }: Holder): (Row | false)[] {
  const agent = findAgent(board, name);
  const teammate = session.teammate(name);
  const { nextAction, writeSet = [] } = (isPast ? null : teammate) ?? {};
  const ready = teammate && !isPast ? readyOf(session, teammate) : null;
  const talk = conversationsOf(board).findLast((each) => sameAgent(each.agent, name));
  const lastWords = agent?.lastWords?.text;
  const stage = role === 'advisor' ? null : reviewStageOf(session, task.id);
  const unseen = role === 'navigator' && !isPast ? unseenLines(board.code, task) : 0;
  const due = (agent?.due ?? []).map(({ summary }) => summary);
  const phase = teammate?.phase?.replaceAll('_', ' ');
  const context = typeof agent?.contextPercent === 'number' && `context ${agent.contextPercent}%`;
  const state = isPast
    ? `had ${task.id}, now ${phase ?? 'gone'}`
    : `${task.id} ${stage?.word ?? phase ?? 'no state declared'}`;
  return [
    // Labels are as wide as a time, so that the facts line up with the entries below them.
    ...(talk ? talkRows(talk, board.now) : []),
    stage && role === 'driver'
      ? fact('check', checksText(stage.checks), stage.checks?.state === 'failed' ? 'danger' : undefined)
      : quote('next ', !stage && ready?.notes !== nextAction && nextAction),
    quote('READY', !stage && ready && readyText(ready)),
    fact('due  ', joined([...due, unseen > 0 && `has not seen ${count(unseen, 'line')}`]), 'warning'),
    quote(
      'said',
      lastWords !== talk?.lines.at(-1)?.text && lastWords,
      agent?.state === 'working' ? 'muted' : undefined,
    ),
    fact('task ', joined([state, agent?.model, context])),
    role === 'driver' && fact('files', writeSet.join('  ')),
  ];
}

/** The Timeline has each of several edits to one file in a row. */
function isRepeated({ kind, text }: Entry, next: Entry | undefined): boolean {
  return kind === 'edit' && next?.kind === kind && next.text === text;
}

function SeatBody({ holder }: { holder: Holder }): ReactElement {
  const ui = useUi();
  const { height } = useRoom();
  const { name, role, task, isPast } = holder;
  // Only a history that has changed is searched again.
  const latestIn = useMemo(() => {
    const isOwn = (entry: Entry): boolean =>
      !NOT_IN_SEATS.includes(entry.kind) && sameAgent(entry.agent, name);
    return memo((entries: readonly Entry[]) => latestEntries([{ source: '', entries }], SCROLLBACK, isOwn));
  }, [name]);
  const entries = ui.board.histories
    .flatMap((history) => latestIn(history.entries))
    .sort((a, b) => a.order - b.order)
    .slice(-SCROLLBACK)
    .filter((entry, index, all) => !isRepeated(entry, all[index + 1]));
  function textOf(entry: Entry): string {
    const isOpen = entry.kind === 'advice' && isOpenAdvice(ui.session.advice, entry.advice);
    if (isOpen) return `${entry.advice ?? ''}, open in Advice`;
    const isShownAbove = entry.kind === 'ready' && entry.task === task.id && !isPast;
    return isShownAbove ? `for ${task.id}` : wordsOf(entry);
  }
  const forActivity = entries.length === 0 || height === 1 ? 0 : Math.ceil(height / 3);
  return (
    <Headed rows={factsOf(ui, holder)} most={height - forActivity}>
      <Entries id={role} entries={entries} textOf={textOf} whenEmpty="Nothing from it yet." />
    </Headed>
  );
}

/** What the agent is doing and since when, in `room` cells. */
function statusOf(agent: Agent, now: number, room: number): ReactElement {
  const { text, tone } = LIVENESS[agent.liveness];
  const whole = doingOf(agent);
  // One whole word says more than a few cut ones.
  const doing = whole.length > room && agent.state === 'resting' ? agent.liveness : whole;
  const since = agent.liveness === 'off' || sinceOf(agent) === null ? '' : ` ${age(now, sinceOf(agent))}`;
  const shownSince = Math.min(doing.length, 12) + since.length <= room ? since : '';
  return (
    <>
      <Text tone={tone}>{`${text} ${shorten(doing, Math.max(6, room - shownSince.length))}`}</Text>
      {shownSince}
    </>
  );
}

export function Seat({ role }: { role: Role }): ReactElement {
  const ui = useUi();
  const { width } = useRoom();
  const holder = seatHolder(ui.session, role);
  if (!holder) {
    const key = ui.keyOf('assign');
    return (
      <Pane title={TITLES[role]}>
        <Paragraph tone="muted">{`No ${role}.${key ? ` Press ${key} to assign one.` : ''}`}</Paragraph>
      </Pane>
    );
  }
  const { name, task, isPast } = holder;
  const agent = findAgent(ui.board, name);
  const heading = `${isPast ? `Last ${role}` : TITLES[role]} · `;
  const client = agent?.client && width >= 54 ? ` · ${agent.client}` : '';
  const title = (
    <>
      {heading}
      <Text tone="strong">{name}</Text>
      {client}
    </>
  );
  const status = agent && statusOf(agent, ui.now, width - (heading + name + client).length - 7);
  return (
    <Pane title={title} status={status} subject={agentSubject({ name, task: task.id })}>
      <SeatBody holder={holder} />
    </Pane>
  );
}
