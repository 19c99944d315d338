import { Box } from 'ink';
import { useMemo, type ReactElement } from 'react';
import { doingOf, sinceOf } from '../../../board/agent-text.ts';
import type { Agent } from '../../../board/agents.ts';
import { findAgent } from '../../../board/board.ts';
import { latestEntries } from '../../../board/timeline.ts';
import { count } from '../../../platform/words.ts';
import { unseenLines } from '../../../protocols/code/report.ts';
import { sameAgent } from '../../../protocols/names.ts';
import { readyOf } from '../../../protocols/pairing/rules/hand-ins.ts';
import type { Role, Task } from '../../../protocols/pairing/rules/tasks.ts';
import type { Session } from '../../../protocols/pairing/session.ts';
import type { Entry } from '../../../protocols/report.ts';
import { Fill, Pane, useRoom } from '../../components/Pane.tsx';
import { cell, linesFor, Row } from '../../components/Row.tsx';
import { Paragraph, Text } from '../../components/Text.tsx';
import { age, joined, LIVENESS, MESSAGE_TONES } from '../../phrases.ts';
import type { Tone } from '../../terminal/theme.ts';
import { shorten } from '../../terminal/width.ts';
import { useUi, type Ui } from '../../ui.ts';
import { agentSubject } from '../agents/AgentsPane.tsx';
import { Entries } from '../timeline/Entries.tsx';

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
}

/** Most important first, since a small pane shows only the first few. */
function factsOf(
  { board, session }: Ui,
  { role, name, task, isPast }: Holder,
  agent: Agent | undefined,
): SeatFact[] {
  const teammate = session.teammate(name);
  const ready = teammate && !isPast ? readyOf(session, teammate) : null;
  const nudge = board.messages.findLast(({ to, category }) => category === 'NUDGE' && sameAgent(to, name));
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
    { label: 'task', text: joined([state, agent?.model, context]) },
    {
      label: 'due',
      text: joined([
        ...(agent?.due ?? []).map(({ summary }) => summary),
        unseen > 0 && `has not seen ${count(unseen, 'line')}`,
      ]),
      tone: 'warning',
    },
    {
      label: 'files',
      text: role === 'driver' && !isPast && (hasFiles ? teammate?.writeSet.join('  ') : 'no write set'),
      tone: hasFiles ? undefined : 'warning',
    },
    {
      label: 'nudge',
      text: nudge && `${nudge.state} ${nudge.text}`,
      tone: nudge?.state === 'queued' ? MESSAGE_TONES.queued : 'muted',
    },
    {
      label: 'said',
      text: agent?.lastWords?.text,
      tone: agent?.state === 'working' ? 'muted' : undefined,
      isMarkdown: true,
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
  const { histories, session } = ui.board;
  const { width, height } = useRoom();
  const { name, role, task, isPast } = holder;
  const entries = useMemo(() => {
    const isOwn = (entry: Entry): boolean => entry.kind !== 'state' && sameAgent(entry.agent, name);
    return latestEntries(histories, SCROLLBACK, isOwn);
  }, [histories, name]);
  const isShownAbove = (entry: Entry): boolean => entry.kind === 'ready' && entry.task === task.id && !isPast;
  const textOf = (entry: Entry): string => {
    const isOpen =
      entry.kind === 'advice' && session?.advice.findLast(({ id }) => id === entry.advice)?.status === 'OPEN';
    return isOpen
      ? `${entry.advice ?? ''}, open in Advice`
      : isShownAbove(entry)
        ? `for ${task.id}`
        : entry.text;
  };

  // Activity keeps a third of the pane. Facts are whole for as long as the rest of it lasts.
  const forFacts =
    entries.length > 0 ? height - Math.max(Number(height > 1), Math.floor(height / 3)) : height;
  const facts = factsOf(ui, holder, agent)
    .filter(({ text }) => text)
    .slice(0, forFacts);
  const extraLines = facts.map(({ text, label }) =>
    label === 'nudge' ? 0 : linesFor(text || '', width - 10) - 1,
  );
  const isWhole = (index: number): boolean =>
    facts[index]?.label === 'said' ||
    (extraLines[index] !== 0 &&
      extraLines.slice(0, index + 1).reduce((a, b) => a + b) <= forFacts - facts.length);
  return (
    <>
      <Box flexDirection="column" marginBottom={height > facts.length + 5 ? 1 : 0} overflowY="hidden">
        {facts.map(({ label, text, ...props }, index) => (
          <Row
            key={label}
            cells={[cell(label, 5, 'muted')]}
            text={text || ''}
            isWhole={isWhole(index)}
            {...props}
          />
        ))}
      </Box>
      <Box flexDirection="column" flexGrow={1} flexBasis={height - forFacts} flexShrink={0}>
        <Entries id={role} entries={entries} textOf={textOf} whenEmpty="Nothing from it yet." />
      </Box>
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
  const room = width - (heading + name + client + since).length - 10;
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
            <Text tone={sign.tone}>{`${sign.text} ${shorten(doingOf(agent), Math.max(8, room))}`}</Text>
            {since}
          </>
        )
      }
      subject={agentSubject({ name, task: task.id })}
    >
      <Fill>{() => <SeatBody holder={holder} agent={agent} />}</Fill>
    </Pane>
  );
}
