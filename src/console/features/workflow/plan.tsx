import { homedir } from 'node:os';
import { resolve } from 'node:path';
import { Refusal } from '../../../platform/errors.ts';
import { count } from '../../../platform/words.ts';
import type { Unplaced } from '../../../protocols/pairing/plan-tasks.ts';
import { Form, Paragraph, Reader } from '../../components/index.ts';
import type { Ui } from '../../ui.ts';

/** A terminal pastes a dragged file's path in quotes. */
function pathIn(root: string, typed: string): string {
  const path = typed.trim().replace(/^(['"])(.*)\1$/, '$2');
  if (path === '') throw new Refusal('Give the path of a Markdown file.');
  return resolve(root, path.replace(/^~(?=\/)/, homedir()));
}

function showLeftOut(ui: Ui, file: string, unplaced: readonly Unplaced[]): void {
  const body = unplaced.map(({ line, text }, index) => (
    <Paragraph key={index}>{`line ${line}: ${text}`}</Paragraph>
  ));
  ui.open(<Reader title={`Left out of ${file}`} body={body} />);
}

export function openPlan(ui: Ui): void {
  const { root, team } = ui;
  ui.open(
    <Form
      title="Add a plan"
      verb="add"
      fields={[{ name: 'file', placeholder: 'a Markdown file, as docs/plan.md' }]}
      preview="Its title is the goal, and each top-level list item a task. Tasks that the team has are not added twice."
      onSubmit={async ({ file }) => {
        const { loadPlan } = await import('../../../protocols/pairing/plan.ts');
        const { addPlan } = await import('../../../actions/plan.ts');
        const { added, updated, unplaced } = await addPlan(team, loadPlan(pathIn(root, file)));
        if (unplaced.length > 0) showLeftOut(ui, file.trim(), unplaced);
        return `Added ${count(added.length, 'task')}${updated.length > 0 ? `, and updated ${updated.length}` : ''}.`;
      }}
    />,
  );
}
