import { count } from '../../../platform/words.ts';
import type { Loop } from '../../../protocols/loop/loops.ts';
import { findingText, GATE_NAMES, isForExecutor } from '../../../protocols/loop/summary.ts';
import { confirm, Form, Paragraph, Section } from '../../components/index.ts';
import type { Ui } from '../../ui.ts';
import { Findings } from './Summary.tsx';
import { itemsIn, option, runStep } from './steps.ts';

/** What is still open comes before the question, so that nobody agrees past it. */
function afterFindings({ findings }: Loop, question: string): string {
  return [...findings.map(findingText), question].join('\n');
}

export function confirmApproval(ui: Ui, loop: Loop): void {
  const { id, gate, digest } = loop;
  // The digest ties the approval to what was on the screen.
  const args = ['approve', id, ...option('digest', digest ?? '')];
  const question = afterFindings(loop, `Pass ${id} through the ${GATE_NAMES[gate]} gate?`);
  confirm(ui, 'Approve', question, () => runStep(ui.root, args, `Approved ${id}.`));
}

export function confirmMerge(ui: Ui, loop: Loop): void {
  const { id, branch, mainBranch } = loop;
  const question = afterFindings(loop, `Merge ${branch} into ${mainBranch}, if the merged result verifies?`);
  confirm(ui, 'Merge', question, () => runStep(ui.root, ['merge', id], `Merging ${id}.`));
}

export function confirmAbort(ui: Ui, { id, branch }: Loop): void {
  const question = `Abort ${id}? Its work stays on ${branch}.`;
  confirm(ui, 'Abort', question, () => runStep(ui.root, ['abort', id], `Aborted ${id}.`));
}

export function openRejection(ui: Ui, { id, isAsking, corrections, findings }: Loop): void {
  const sentAlong = findings.filter(isForExecutor);
  const lastTry = `It has had ${count(corrections, 'correction')} at this gate. Enter tries once more.`;
  const preview = (isAsking || sentAlong.length > 0) && (
    <>
      {isAsking && <Paragraph tone="warning">{lastTry}</Paragraph>}
      {sentAlong.length > 0 && (
        <Section title="This goes back with it" isFirst>
          <Findings findings={sentAlong} />
        </Section>
      )}
    </>
  );
  ui.open(
    <Form
      title={`Send ${id} back`}
      verb="reject"
      fields={[{ name: 'feedback', placeholder: 'what must change' }]}
      preview={preview}
      onSubmit={({ feedback }) => {
        const again = isAsking ? ['--again'] : [];
        return runStep(ui.root, ['reject', id, `--feedback=${feedback}`, ...again], `Sent ${id} back.`);
      }}
    />,
  );
}

const GO_ON = 'take up the step';
const REVIEW = 'review the worktree as it is';

export async function openResumption(ui: Ui, { id }: Loop): Promise<void> {
  const { readRecord } = await import('../../../protocols/loop/record.ts');
  const { model, run, verify, timeLimitMinutes } = readRecord(ui.root, id);
  ui.open(
    <Form
      title={`Resume ${id}`}
      verb="resume"
      fields={[
        { name: 'how', choices: [GO_ON, REVIEW] },
        run === null ? { name: 'model', initial: model ?? '' } : { name: 'run', initial: run },
        { name: 'verify', initial: verify },
        { name: 'minutes', label: 'time limit', initial: String(timeLimitMinutes) },
        { name: 'rules', label: 'constraints', placeholder: 'more rules for the executor, one on each line' },
      ]}
      onSubmit={({ how, rules }, changed) => {
        const args = [
          ...(how === REVIEW ? ['--review'] : []),
          ...option('model', changed.model ?? ''),
          ...option('run', changed.run ?? ''),
          ...option('verify', changed.verify ?? ''),
          ...option('time-limit', changed.minutes ?? ''),
          ...itemsIn(rules).flatMap((rule) => option('constraint', rule)),
        ];
        return runStep(ui.root, ['resume', id, ...args], `Resumed ${id}.`);
      }}
    />,
  );
}
