import type { ReactElement } from 'react';
import { doingOf, heartbeatText, sinceOf } from '../../../board/agent-text.ts';
import type { Agent } from '../../../board/agents.ts';
import { invasionsBy } from '../../../protocols/holds/incursions.ts';
import { cell, List, Pane, selectionIn, useRoom, type Row } from '../../components/index.ts';
import { age, joined, LIVENESS, sparkline } from '../../phrases.ts';
import type { Subject } from '../../subject.ts';
import { useUi } from '../../ui.ts';
import { AgentDetail } from '../monitor/AgentDetail.tsx';

const SEAT_ORDER = ['driver', 'navigator', 'advisor', 'none', 'off'];

function rank({ role, isOff }: Agent): number {
  const seat = role !== null && SEAT_ORDER.includes(role) ? role : 'none';
  return SEAT_ORDER.indexOf(isOff ? 'off' : seat);
}

export function agentSubject({ name, task }: Pick<Agent, 'name' | 'task'>): Subject {
  const detail = { title: name, body: <AgentDetail name={name} /> };
  return { agent: name, ...(task !== null && { task }), detail };
}

export function AgentsPane(): ReactElement {
  const ui = useUi();
  const { board, now } = ui;
  const { width, height } = useRoom();

  function rowOf(agent: Agent): Row {
    const { name, role, liveness, state, lastHeartbeat, activityPerMinute, due } = agent;
    const { text: sign, tone } = LIVENESS[liveness];
    const since = sinceOf(agent);
    const isInvading = invasionsBy(board.incursions, name).length > 0;
    const heard = lastHeartbeat ? `last: ${heartbeatText(lastHeartbeat.what)}` : 'never heard from';
    const doing = state === null ? due.length === 0 && heard : doingOf(agent);
    return {
      cells: [
        cell(sign, tone),
        cell(name, liveness === 'off' ? 'muted' : undefined),
        width >= 72 && cell(role, 'muted'),
        isInvading ? cell('INVADING', 'danger') : cell(liveness, tone),
        cell(since === null ? '' : age(now, since)),
      ],
      text: joined([
        isInvading && liveness,
        doing !== liveness && doing,
        ...due.map(({ summary }) => summary),
      ]),
      tone: 'muted',
      fit: 'line',
      aside: [width >= 76 && cell(sparkline(activityPerMinute.slice(width >= 90 ? 0 : -6)), 'muted')],
    };
  }

  const agents = board.agents.toSorted((a, b) => rank(a) - rank(b));
  return (
    <Pane title="Agents">
      <List
        selection={selectionIn(ui, 'agents', agents, ({ name }) => name)}
        height={ui.state.isZoomed ? height : 10}
        isTable
        subjectOf={agentSubject}
        whenEmpty="No agent has joined yet."
      >
        {rowOf}
      </List>
    </Pane>
  );
}
