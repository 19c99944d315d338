import { Box } from 'ink';
import { useMemo, type ReactElement } from 'react';
import { doingOf, sinceOf } from '../../../board/agent-text.ts';
import type { Agent } from '../../../board/agents.ts';
import { findAgent } from '../../../board/board.ts';
import { latestEntries } from '../../../board/timeline.ts';
import { memoEach } from '../../../platform/memo.ts';
import { count } from '../../../platform/words.ts';
import { unseenLines } from '../../../protocols/code/report.ts';
import { sameAgent } from '../../../protocols/names.ts';
import { readyOf } from '../../../protocols/pairing/rules/hand-ins.ts';
import type { Role, Task } from '../../../protocols/pairing/rules/tasks.ts';
import type { Session } from '../../../protocols/pairing/session.ts';
import type { Entry } from '../../../protocols/report.ts';
import { sum } from '../../components/bands.ts';
import { shareLines } from '../../components/lines.ts';
import { InRoom, Pane, useRoom } from '../../components/Pane.tsx';
import { cell, Row, shapeOf } from '../../components/Row.tsx';
import { Paragraph, Text } from '../../components/Text.tsx';
import { age, joined, LIVENESS, MESSAGE_TONES } from '../../phrases.ts';
import type { Tone } from '../../terminal/theme.ts';
import { shorten } from '../../terminal/width.ts';
import { useUi, type Ui } from '../../ui.ts';
import { isOpenAdvice } from '../advice/is-open.ts';
import { agentSubject } from '../agents/AgentsPane.tsx';
import { Entries, wordsOf } from '../timeline/Entries.tsx';

const TITLES: Record<Role, string> = { driver: 'Driver', navigator: 'Navigator', advisor: 'Advisor' };
/** The Timeline has the rest. */
const SCROLLBACK = 200;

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

interface SeatFact {
  readonly label: string;
  readonly text: string | null | undefined | false;
  readonly tone?: Tone;
  readonly isMarkdown?: boolean;
  /** It is never worth more than a line. */
  readonly isBrief?: boolean;
}

/** Most important first, since a small pane shows only the first few. */
function factsOf(
  { board, session }: Ui,
  { role, name, task, isPast }: Holder,
  agent: Agent | undefined,
): SeatFact[] {
  const teammate = session.teammate(name);
  const ready = teammate && !isPast ? readyOf(session, teammate) : null;
  const nudge = board.messages
    .slice(-SCROLLBACK)
    .findLast(({ to, category }) => category === 'NUDGE' && sameAgent(to, name));
  const unseen = role === 'navigator' && !isPast ? unseenLines(board.code, task) : 0;
  const phase = teammate?.phase?.replaceAll('_', ' ');
  const context = typeof agent?.contextPercent === 'number' && `context ${agent.contextPercent}%`;
  const state = isPast
    ? `had ${task.id}, now ${phase ?? 'gone'}`
    : `${task.id} ${phase ?? 'no state declared'}`;
  const hasFiles = (teammate?.writeSet.length ?? 0) > 0;
  return [
    {
      label: 'next',
      text: !isPast && ready?.notes !== teammate?.nextAction && teammate?.nextAction,
      isMarkdown: true,
    },
    { label: 'READY', text: ready && `${ready.kind.replaceAll('_', ' ')}: ${ready.notes}`, isMarkdown: true },
    {
      label: 'due',
      text: joined([
        ...(agent?.due ?? []).map(({ summary }) => summary),
        unseen > 0 && `has not seen ${count(unseen, 'line')}`,
      ]),
      tone: 'warning',
    },
    {
      label: 'nudge',
      text: nudge && `${nudge.state}: ${nudge.text}`,
      tone: nudge?.state === 'queued' ? MESSAGE_TONES.queued : 'muted',
      isBrief: nudge?.state !== 'queued',
    },
    {
      label: 'said',
      text: agent?.lastWords?.text,
      tone: agent?.state === 'working' ? 'muted' : undefined,
      isMarkdown: true,
    },
    { label: 'task', text: joined([state, agent?.model, context]) },
    {
      label: 'files',
      text: role === 'driver' && !isPast && (hasFiles ? teammate?.writeSet.join('  ') : 'no write set'),
      tone: hasFiles ? undefined : 'warning',
    },
  ];
}

function SeatBody({
  holder,
  agent,
}: {
  readonly holder: Holder;
  readonly agent: Agent | undefined;
}): ReactElement {
  const ui = useUi();
  const { session, board } = ui;
  const { width, height } = useRoom();
  const { name, role, task, isPast } = holder;
  // Only a history that has changed is searched again.
  const latestIn = useMemo(() => {
    const isOwn = (entry: Entry): boolean => entry.kind !== 'state' && sameAgent(entry.agent, name);
    return memoEach((entries: readonly Entry[]) =>
      latestEntries([{ source: '', entries }], SCROLLBACK, isOwn),
    );
  }, [name]);
  const entries = board.histories
    .flatMap((history) => latestIn(history.entries))
    .sort((a, b) => a.order - b.order)
    .slice(-SCROLLBACK);
  function textOf(entry: Entry): string {
    const isOpen = entry.kind === 'advice' && isOpenAdvice(session.advice, entry.advice);
    if (isOpen) return `${entry.advice ?? ''}, open in Advice`;
    const isShownAbove = entry.kind === 'ready' && entry.task === task.id && !isPast;
    return isShownAbove ? `for ${task.id}` : wordsOf(entry);
  }

  // Activity keeps a third of the pane, and facts are whole for as long as the rest of it lasts.
  const forActivity = entries.length === 0 || height === 1 ? 0 : Math.ceil(height / 3);
  const gap = height >= 12 ? 1 : 0;
  const facts = factsOf(ui, holder, agent)
    .flatMap(({ label, text, ...style }) =>
      text ? { cells: [cell(label, 5, 'muted')], text, ...style } : [],
    )
    .slice(0, height - forActivity - gap);
  const lines = shareLines(
    facts.map(({ cells, text, isBrief }) => (isBrief ? 1 : shapeOf(cells, text, width).lines)),
    height - forActivity - gap,
  );
  const left = height - sum(lines) - gap;
  return (
    <>
      <Box flexDirection="column" flexShrink={0} height={sum(lines)} marginBottom={gap} overflowY="hidden">
        {facts.map((fact, index) => (
          <Row key={fact.cells[0]?.text} {...fact} lines={lines[index]} />
        ))}
      </Box>
      {left > 0 && (
        <InRoom width={width} height={left}>
          <Entries id={role} entries={entries} textOf={textOf} whenEmpty="Nothing from it yet." />
        </InRoom>
      )}
    </>
  );
}

export function Seat({ role }: { readonly role: Role }): ReactElement {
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
  const since =
    agent && agent.liveness !== 'off' && sinceOf(agent) !== null ? ` ${age(ui.now, sinceOf(agent))}` : '';
  const sign = agent && LIVENESS[agent.liveness];
  const room = width - (heading + name + client).length - 7;
  const doing = agent ? doingOf(agent) : '';
  const shownSince = Math.min(doing.length, 12) + since.length <= room ? since : '';
  return (
    <Pane
      title={
        <>
          {heading}
          <Text tone="strong">{name}</Text>
          {client}
        </>
      }
      status={
        sign && (
          <>
            <Text
              tone={sign.tone}
            >{`${sign.text} ${shorten(doing, Math.max(6, room - shownSince.length))}`}</Text>
            {shownSince}
          </>
        )
      }
      subject={agentSubject({ name, task: task.id })}
    >
      <SeatBody holder={holder} agent={agent} />
    </Pane>
  );
}
