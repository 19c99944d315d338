import { Refusal } from '../../../platform/errors.ts';
import { whyNot, type StepName } from '../../../protocols/loop/obstacles.ts';
import type { Loop } from '../../../protocols/loop/report.ts';
import { GATE_NAMES } from '../../../protocols/loop/summary.ts';
import { select } from '../../components/cursor.ts';
import { Confirm } from '../../components/Dialog.tsx';
import { Form } from '../../components/Form.tsx';
import { Paragraph } from '../../components/Text.tsx';
import type { Subject } from '../../subject.ts';
import { inGroup, type Command, type Feature, type Ui } from '../../ui.ts';
import { Loops, turnDocument } from './Loops.tsx';

export function loopOf({ board }: Ui, subject: Subject): Loop {
  const loop = board.loops.find(({ id }) => id === subject.loop);
  if (!loop) throw new Refusal('No loop is selected.');
  return loop;
}

/** Runs `popcorn loop …` in a process of its own, so that closing the console ends nothing. */
export async function runStep({ root }: Ui, args: readonly string[], message: string): Promise<string> {
  const { runDetached } = await import('../../../protocols/loop/detached.ts');
  await runDetached(root, args);
  return message;
}

/** The command for a step. Where the step cannot succeed it says why, and is not hinted. */
export function stepCommand(
  id: StepName,
  key: string,
  does: string,
  run: (ui: Ui, loop: Loop) => unknown,
): Omit<Command, 'group'> {
  return {
    id,
    keys: [key],
    does,
    hint: id,
    isApt: ({ board }, subject) =>
      board.loops.some((loop) => loop.id === subject.loop && whyNot(id, loop) === null),
    run(ui, subject) {
      const loop = loopOf(ui, subject);
      const reason = whyNot(id, loop);
      if (reason !== null) throw new Refusal(reason);
      return run(ui, loop);
    },
  };
}

function confirmStep(
  ui: Ui,
  title: string,
  question: string,
  args: readonly string[],
  message: string,
): void {
  ui.open(<Confirm title={title} question={question} onYes={() => runStep(ui, args, message)} />);
}

function openReject(ui: Ui, { id, isAsking, corrections }: Loop): void {
  ui.open(
    <Form
      title={`Send ${id} back`}
      verb="reject"
      fields={[{ name: 'feedback', placeholder: 'what must change' }]}
      preview={() =>
        isAsking && (
          <Paragraph tone="warning">{`It has had ${corrections} corrections at this gate. Enter tries once more.`}</Paragraph>
        )
      }
      onSubmit={({ feedback }) =>
        runStep(
          ui,
          ['reject', id, `--feedback=${feedback}`, ...(isAsking ? ['--again'] : [])],
          `Sent ${id} back.`,
        )
      }
    />,
  );
}

function openFinding(ui: Ui, { id }: Loop): void {
  ui.open(
    <Form
      title={`A finding on ${id}`}
      verb="add"
      startAt="text"
      fields={[
        { name: 'severity', choices: ['MODERATE', 'MINOR'] },
        { name: 'text', label: 'finding' },
        { name: 'reference', placeholder: 'the ADR or convention' },
      ]}
      onSubmit={({ severity, text, reference }) => {
        const cited = reference === '' ? [] : [`--reference=${reference}`];
        return runStep(
          ui,
          ['finding', id, `--severity=${severity}`, `--text=${text}`, ...cited],
          'Added the finding.',
        );
      }}
    />,
  );
}

function review(ui: Ui, { loop }: Subject): void {
  ui.show('loops', 'document');
  select(ui, 'loops', loop);
}

export const loops: Feature = {
  views: [
    { id: 'loops', name: 'Loops', key: '7', isUsed: (board) => board.loops.length > 0, Component: Loops },
  ],
  commands: [
    { id: 'review', keys: ['v'], does: 'Review the loop that needs you', group: 'Loops', run: review },
    ...inGroup('Loops', { writes: true, view: 'loops' }, [
      {
        id: 'document',
        keys: ['d'],
        does: 'Turn to the next document: spec, plan, diff, log',
        writes: false,
        run: (ui, subject) => turnDocument(ui, loopOf(ui, subject)),
      },
      stepCommand('approve', 'a', 'Approve this gate', (ui, { id, gate, digest }) => {
        // The digest ties the approval to what was on the screen.
        const args = ['approve', id, ...(digest === null ? [] : [`--digest=${digest}`])];
        confirmStep(
          ui,
          'Approve',
          `Pass ${id} through the ${GATE_NAMES[gate]} gate?`,
          args,
          `Approved ${id}.`,
        );
      }),
      stepCommand('merge', 'm', 'Merge, once QA is approved', (ui, { id, branch, mainBranch }) =>
        confirmStep(
          ui,
          'Merge',
          `Merge ${branch} into ${mainBranch}, if the merged result verifies?`,
          ['merge', id],
          `Merging ${id}.`,
        ),
      ),
      stepCommand('reject', 'x', 'Send it back with feedback', openReject),
      stepCommand('finding', 'o', 'Add a MODERATE or MINOR finding', openFinding),
      stepCommand('resume', 'u', 'Resume it, or verify it again', (ui, { id }) =>
        runStep(ui, ['resume', id], `Resumed ${id}.`),
      ),
      stepCommand('abort', 'D', 'Abort it, and keep its branch', (ui, { id, branch }) =>
        confirmStep(
          ui,
          'Abort',
          `Abort ${id}? Its work stays on ${branch}.`,
          ['abort', id],
          `Aborted ${id}.`,
        ),
      ),
    ]),
  ],
};
