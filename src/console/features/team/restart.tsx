import type { ReactElement } from 'react';
import { lineupAgent, restartAgent } from '../../../actions/team/restart.ts';
import type { Agent } from '../../../board/agents.ts';
import { findAgent } from '../../../board/board.ts';
import { handoffOf } from '../../../protocols/pairing/rules/notes.ts';
import { Form, Paragraph } from '../../components/index.ts';
import type { Subject } from '../../subject.ts';
import { useUi, type Ui } from '../../ui.ts';
import { agentOf } from '../agents/nudge.tsx';

const RESUME = 'resume its conversation';
const FRESH = 'start afresh';

function Outlook({ agent, isFresh }: { agent: Agent; isFresh: boolean }): ReactElement {
  const { name, state } = agent;
  const hasHandoff = handoffOf(useUi().session, name) !== null;
  return (
    <>
      {isFresh && (
        <Paragraph tone="muted">
          {name} will know only its brief{hasHandoff ? ' and its handoff' : ': it has written no handoff'}.
        </Paragraph>
      )}
      {(state === 'working' || state === 'asking') && (
        <Paragraph tone="warning">{name} is in the middle of a turn, which this cuts off.</Paragraph>
      )}
    </>
  );
}

function RestartForm({ first, isFresh }: { first: Agent; isFresh: boolean }): ReactElement {
  const { board, team } = useUi();
  return (
    <Form
      title="Restart"
      verb="restart"
      startAt="how"
      fields={[
        { name: 'agent', initial: first.name, choices: board.agents.map(({ name }) => name) },
        { name: 'how', initial: isFresh ? FRESH : RESUME, choices: [RESUME, FRESH] },
      ]}
      preview={({ agent, how }) => (
        <Outlook agent={findAgent(board, agent) ?? first} isFresh={how === FRESH} />
      )}
      onSubmit={({ agent, how }) => restartAgent(team, agent, { isFresh: how === FRESH })}
    />
  );
}

export function openRestart(ui: Ui, subject: Subject): void {
  const first = agentOf(ui, subject);
  // Refuses at once for an agent whose client is not known.
  if (subject.agent !== undefined) lineupAgent(ui.team, first.name);
  const remedy = subject.need?.remedy;
  ui.open(<RestartForm first={first} isFresh={remedy?.action === 'restart' && remedy.isFresh} />);
}
