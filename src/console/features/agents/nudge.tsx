import type { ReactElement, ReactNode } from 'react';
import { openQuestion, suggestedNudge } from '../../../board/agent-needs.ts';
import type { Agent } from '../../../board/agents.ts';
import { findAgent } from '../../../board/board.ts';
import { Refusal } from '../../../platform/errors.ts';
import { excerpt } from '../../../platform/words.ts';
import { withoutLauncher } from '../../../protocols/launcher.ts';
import { sameAgent } from '../../../protocols/names.ts';
import { Form, Markdown } from '../../components/index.ts';
import type { Subject } from '../../subject.ts';
import { useUi, type Ui } from '../../ui.ts';

/** The selected agent, by default the driver. */
export function agentOf({ board }: Ui, { agent, task }: Subject): Agent {
  const { session, agents } = board;
  const driver = session?.task(task ?? null)?.driver ?? session?.currentTask?.driver ?? null;
  const found =
    findAgent(board, agent ?? null) ??
    findAgent(board, driver) ??
    agents.find(({ isOff }) => !isOff) ??
    agents[0];
  if (!found) throw new Refusal('No agent has joined yet.');
  return found;
}

function NudgeForm({ first, suggestion }: { first: Agent; suggestion?: string }): ReactElement {
  const { root, board, config } = useUi();
  const suggested = (name: string): string =>
    (sameAgent(name, first.name) ? suggestion : undefined) ?? suggestedNudge(findAgent(board, name) ?? first);
  function preview(name: string, text: string): ReactNode {
    const asked = openQuestion(findAgent(board, name) ?? first);
    const offer = text === '' && suggested(name) !== '' && `Enter sends: ${withoutLauncher(suggested(name))}`;
    // The form covers the pane that shows the question.
    return asked && !offer ? (
      <Markdown text={`${name} asked: ${excerpt(asked.text, 1000)}`} tone="muted" />
    ) : (
      offer
    );
  }
  return (
    <Form
      title="Nudge"
      draftName={`nudge ${first.name}`}
      verb="send"
      startAt="text"
      fields={[
        { name: 'to', initial: first.name, choices: board.agents.map(({ name }) => name) },
        { name: 'text' },
      ]}
      preview={({ to, text }) => preview(to, text)}
      onSubmit={async ({ to, text }) => {
        const { nudge } = await import('../../../actions/nudge.ts');
        const toTeamInbox = config.agentTeams.writeInbox;
        return nudge(root, board, { agent: to, text: text.trim() || suggested(to), toTeamInbox });
      }}
    />
  );
}

export function openNudge(ui: Ui, subject: Subject, suggestion?: string): void {
  const first = agentOf(ui, subject);
  const objection = ui.board.attention.find(
    (need) => need.kind === 'objection' && need.subject === subject.advice,
  );
  const [remedy] = [subject.need?.remedy, objection?.remedy].flatMap((each) =>
    each?.action === 'nudge' && sameAgent(each.agent, first.name) ? each.text : [],
  );
  ui.open(<NudgeForm first={first} suggestion={suggestion ?? remedy} />);
}
