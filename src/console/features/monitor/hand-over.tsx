import type { ReactElement } from 'react';
import { describeAssignment, planAssignment } from '../../../actions/assignment.ts';
import { handOverRequest, seatOf, successorsTo, type Seat } from '../../../actions/hand-over.ts';
import { doingOf } from '../../../board/agent-text.ts';
import { findAgent } from '../../../board/board.ts';
import { Refusal } from '../../../platform/errors.ts';
import { ROLES } from '../../../protocols/pairing/rules/tasks.ts';
import type { Session } from '../../../protocols/pairing/session.ts';
import { Form, Paragraph } from '../../components/index.ts';
import type { Subject } from '../../subject.ts';
import { useUi, type Ui } from '../../ui.ts';
import { agentOf } from '../agents/nudge.tsx';

interface Props {
  seat: Seat;
  successors: readonly string[];
  /** The form stays on the session that it opened on, should the console move to another team meanwhile. */
  opened: Session;
}

function HandOverForm({ seat, successors, opened }: Props): ReactElement {
  const { board, root } = useUi();
  const session = board.session?.team === opened.team ? board.session : opened;

  function preview(to: string): ReactElement {
    const plan = planAssignment(session, handOverRequest(session, seat, to));
    if (plan.refusal !== null) return <Paragraph tone="danger">✗ {plan.refusal}</Paragraph>;
    const successor = findAgent(board, to);
    const emptied = ROLES.find((role) => plan.changed.includes(role) && plan.seats[role] === null);
    return (
      <>
        {successor && <Paragraph tone="muted">{`${to} now: ${doingOf(successor)}`}</Paragraph>}
        <Paragraph tone="good">{`✓ ${describeAssignment(plan)} ${seat.agent} goes to the bench.`}</Paragraph>
        {emptied && <Paragraph tone="warning">{`The ${emptied}'s seat is left empty.`}</Paragraph>}
      </>
    );
  }

  return (
    <Form
      title={`Hand over ${seat.agent}'s seat as ${seat.role} of ${seat.task}`}
      verb="hand over"
      fields={[{ name: 'to', choices: successors }]}
      preview={({ to }) => preview(to)}
      onSubmit={async ({ to }) => {
        const { assign } = await import('../../../actions/assign.ts');
        return describeAssignment(
          await assign({ root, team: opened.team }, handOverRequest(session, seat, to)),
        );
      }}
    />
  );
}

export function openHandOver(ui: Ui, subject: Subject): void {
  const { session, board } = ui;
  const { name } = agentOf(ui, subject);
  const seat = seatOf(session, name);
  if (!seat) throw new Refusal(`${name} holds no seat.`);
  const successors = successorsTo(board, seat);
  if (successors.length === 0) throw new Refusal(`No other agent of the team can take ${name}'s seat.`);
  ui.open(<HandOverForm seat={seat} successors={successors} opened={session} />);
}
