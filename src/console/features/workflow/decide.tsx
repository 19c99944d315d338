import { Refusal } from '../../../platform/errors.ts';
import { DECISIONS, openEscalations, type Decision } from '../../../protocols/pairing/rules/escalations.ts';
import { Form, Markdown, Paragraph, Section } from '../../components/index.ts';
import type { Subject } from '../../subject.ts';
import type { Ui } from '../../ui.ts';

const EFFECTS: Record<Decision, string> = {
  redirect: 'The pair keeps what still fits, and goes on in your direction.',
  reset: 'The driver takes back its changes, and waits for a new READY.',
  continue: 'The pair goes on as it was.',
};

const decisionIn = (typed: string): Decision => DECISIONS.find((each) => each === typed) ?? 'redirect';

export function openDecide(ui: Ui, subject: Subject): void {
  const open = openEscalations(ui.session);
  const task = (open.find((each) => each.task === subject.task) ?? open[0])?.task;
  if (task === undefined) throw new Refusal('Nothing is escalated.');
  const { team } = ui;
  ui.open(
    <Form
      title={`Decide the escalation of ${task}`}
      verb="decide"
      fields={[
        { name: 'decision', choices: DECISIONS },
        { name: 'text', label: 'tell them', placeholder: 'why, and what the pair is to do now' },
      ]}
      preview={({ decision }) => (
        <>
          <Paragraph tone="muted">{EFFECTS[decisionIn(decision)]}</Paragraph>
          {open
            .filter((each) => each.task === task)
            .toReversed()
            .map(({ by, text }, index) => (
              <Section key={index} title={`${by} escalated`}>
                <Markdown text={text.slice(0, 4000)} />
              </Section>
            ))}
        </>
      )}
      onSubmit={async ({ decision, text }) => {
        const { decideEscalation } = await import('../../../actions/decide.ts');
        return decideEscalation(team, { task, decision: decisionIn(decision), text });
      }}
    />,
  );
}
