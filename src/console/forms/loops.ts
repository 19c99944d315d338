import { runDetached } from '../../protocols/loop/detached.ts';
import type { Loop } from '../../protocols/loop/report.ts';
import { GATE_NAMES } from '../../protocols/loop/summary.ts';
import { Refusal } from '../../platform/errors.ts';
import { paragraph } from '../terminal/line.ts';
import type { App } from '../app.ts';
import { confirm } from '../dialogs/confirm.ts';
import { Form } from '../dialogs/form.ts';
import type { Subject } from '../pane.ts';

// Each step runs as `popcorn loop …` in a process of its own, so that closing the console ends nothing.

export function loopOf({ board }: App, subject: Subject): Loop {
  const loop = board.loops.find(({ id }) => id === subject.loop);
  if (!loop) throw new Refusal('No loop is selected.');
  return loop;
}

async function step(app: App, args: readonly string[], message: string): Promise<string> {
  await runDetached(app.root, args);
  app.document = null;
  return message;
}

export function confirmApprove(app: App, { id, gate, digest }: Loop): void {
  // The digest ties the approval to what was on the screen.
  const args = ['approve', id, ...(digest === null ? [] : [`--digest=${digest}`])];
  confirm(app, 'Approve', `Pass ${id} through the ${GATE_NAMES[gate]} gate?`, () =>
    app.attempt(() => step(app, args, `Approved ${id}.`)),
  );
}

export function confirmMerge(app: App, { id, branch, mainBranch }: Loop): void {
  confirm(app, 'Merge', `Merge ${branch} into ${mainBranch}, if the merged result verifies?`, () =>
    app.attempt(() => step(app, ['merge', id], `Merging ${id}.`)),
  );
}

export function confirmAbort(app: App, { id, branch }: Loop): void {
  confirm(app, 'Abort', `Abort ${id}? Its work stays on ${branch}.`, () =>
    app.attempt(() => step(app, ['abort', id], `Aborted ${id}.`)),
  );
}

export function resume(app: App, { id }: Loop): Promise<string> {
  return step(app, ['resume', id], `Resumed ${id}.`);
}

export function openReject(app: App, { id, isAsking, corrections }: Loop): void {
  const form = new Form(app, {
    title: `Send ${id} back`,
    verb: 'reject',
    fields: () => [{ name: 'feedback', label: 'feedback', placeholder: 'what must change' }],
    preview: (_, __, width) =>
      isAsking
        ? paragraph(
            `It has had ${corrections} corrections at this gate. Enter tries once more.`,
            width,
            'warning',
          )
        : [],
    submit: (value) =>
      step(
        app,
        ['reject', id, `--feedback=${value('feedback')}`, ...(isAsking ? ['--again'] : [])],
        `Sent ${id} back.`,
      ),
  });
  app.open(form);
}

export function openFinding(app: App, { id }: Loop): void {
  const form = new Form(app, {
    title: `A finding on ${id}`,
    verb: 'add',
    startAt: 'text',
    fields: () => [
      { name: 'severity', label: 'severity', choices: ['MODERATE', 'MINOR'] },
      { name: 'text', label: 'finding' },
      { name: 'reference', label: 'reference', placeholder: 'the ADR or convention' },
    ],
    submit(value) {
      const reference = value('reference') === '' ? [] : [`--reference=${value('reference')}`];
      return step(
        app,
        ['finding', id, `--severity=${value('severity')}`, `--text=${value('text')}`, ...reference],
        'Added the finding.',
      );
    },
  });
  app.open(form);
}
