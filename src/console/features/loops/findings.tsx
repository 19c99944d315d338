import { Refusal } from '../../../platform/errors.ts';
import type { Loop } from '../../../protocols/loop/loops.ts';
import { findingText } from '../../../protocols/loop/summary.ts';
import { Form, Menu } from '../../components/index.ts';
import type { Ui } from '../../ui.ts';
import { itemsIn, option, runStep } from './steps.ts';

export function openFinding(ui: Ui, { id }: Loop): void {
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
      preview={({ severity }) =>
        severity === 'MINOR'
          ? 'A MINOR is yours to fix in the worktree. It stays in view until you have.'
          : 'A MODERATE needs a reference. It blocks the gate, and goes back with a rejection.'
      }
      onSubmit={({ severity, text, reference }) => {
        const args = [`--severity=${severity}`, `--text=${text}`, ...option('reference', reference)];
        return runStep(ui.root, ['finding', id, ...args], 'Added the finding.');
      }}
    />,
  );
}

export function chooseWithdrawal(ui: Ui, { id, findings }: Loop): void {
  const choices = findings.flatMap((finding) => {
    const { number } = finding;
    if (number === undefined) return [];
    const run = (): Promise<string> =>
      runStep(ui.root, ['withdraw', id, String(number)], `Withdrew finding ${number}.`);
    return { text: findingText(finding), action: { word: 'withdraw', closes: true, run } };
  });
  ui.open(<Menu title={`Your findings on ${id}`} choices={choices} />);
}

export function refusedDeletions({ findings }: Loop): string[] {
  return findings.flatMap(({ code, paths = [] }) => (code === 'deletion' ? paths : []));
}

export function openDeletions(ui: Ui, loop: Loop): void {
  const { id } = loop;
  ui.open(
    <Form
      title={`Let ${id} delete`}
      verb="allow"
      fields={[
        {
          name: 'paths',
          initial: refusedDeletions(loop).join('\n'),
          placeholder: 'files, folders or globs, one on each line',
        },
      ]}
      onSubmit={({ paths }) => {
        const scopes = itemsIn(paths);
        if (scopes.length === 0) throw new Refusal('Name a file, a folder or a glob.');
        return runStep(ui.root, ['allow-delete', id, '--', ...scopes], 'Allowed the deletion.');
      }}
    />,
  );
}
