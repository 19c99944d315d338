import type { ReactElement } from 'react';
import { doingOf, sinceOf } from '../../../board/agent-text.ts';
import type { Agent } from '../../../board/agents.ts';
import { invasionsBy } from '../../../protocols/holds/incursions.ts';
import { selectionIn } from '../../components/cursor.ts';
import { List } from '../../components/List.tsx';
import { Pane, useRoom } from '../../components/Pane.tsx';
import { cell, Row, widthOfCells } from '../../components/Row.tsx';
import { Text } from '../../components/Text.tsx';
import { age, joined, lastHeard, LIVENESS, sparkline, widest } from '../../phrases.ts';
import type { Subject } from '../../subject.ts';
import { useUi } from '../../ui.ts';
import { AgentDetail } from '../monitor/AgentDetail.tsx';

const SEAT_ORDER = ['driver', 'navigator', 'advisor', 'none', 'off'];

function rank({ role, isOff }: Agent): number {
  const seat = role !== null && SEAT_ORDER.includes(role) ? role : 'none';
  return SEAT_ORDER.indexOf(isOff ? 'off' : seat);
}

export function agentSubject({ name, task }: Pick<Agent, 'name' | 'task'>): Subject {
  return {
    agent: name,
    ...(task !== null && { task }),
    detail: { title: name, body: <AgentDetail name={name} /> },
  };
}

export function AgentsPane(): ReactElement {
  const ui = useUi();
  const { board, now } = ui;
  const { width, height } = useRoom();
  const agents = board.agents.toSorted((a, b) => rank(a) - rank(b));
  const ageOf = (agent: Agent): string => (sinceOf(agent) === null ? '' : age(now, sinceOf(agent)));
  const column = (textOf: (agent: Agent) => string): number => widest(agents.map(textOf), 14);
  const widths = {
    name: column(({ name }) => name),
    role: column(({ role }) => role ?? ''),
    liveness: column(({ liveness }) => liveness),
    age: column(ageOf),
  };
  return (
    <Pane title="Agents">
      <List
        selection={selectionIn(ui, 'agents', agents, ({ name }) => name)}
        height={ui.state.isZoomed ? height : 10}
        subjectOf={agentSubject}
        whenEmpty="No agent has joined yet."
      >
        {(agent) => {
          const { name, role, liveness, state, lastSign, signsPerMinute, due } = agent;
          const { text: sign, tone } = LIVENESS[liveness];
          const isInvading = invasionsBy(board.incursions, name).length > 0;
          const doing = state === null ? lastHeard(lastSign) : doingOf(agent);
          const cells = [
            cell(sign, 1, tone),
            cell(name, widths.name, liveness === 'off' ? 'muted' : undefined),
            width >= 72 && cell(role ?? '', widths.role, 'muted'),
            cell(liveness, widths.liveness, tone),
            (width >= 40 || !isInvading) && cell(ageOf(agent), widths.age),
            isInvading && cell('INVADING', undefined, 'danger'),
          ];
          const text = joined([
            doing !== liveness && (state !== null || due.length === 0) && doing,
            ...due.map(({ summary }) => summary),
          ]);
          const minutes = width >= 90 ? signsPerMinute : signsPerMinute.slice(-6);
          return (
            <Row
              cells={cells}
              text={width - widthOfCells(cells) >= 10 ? text : ''}
              tone="muted"
              aside={width >= 76 && <Text tone="muted">{sparkline(minutes)}</Text>}
            />
          );
        }}
      </List>
    </Pane>
  );
}
