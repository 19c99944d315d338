import { homedir } from 'node:os';
import { basename, resolve } from 'node:path';
import type { PlanChanges } from '../../../actions/plan/changes.ts';
import { Refusal } from '../../../platform/errors.ts';
import { Dialog, Form, Paragraph, Scroll } from '../../components/index.ts';
import type { Ui } from '../../ui.ts';

export const BY_SECTION = 'one for each section';
export const GROUPING = {
  name: 'grouping',
  label: 'tasks',
  choices: ['as the plan has them', BY_SECTION],
} as const;

/** A terminal pastes a dragged file's path in quotes. */
export function planPath(root: string, typed: string): string {
  const path = typed.trim().replace(/^(['"])(.*)\1$/, '$2');
  if (path === '') throw new Refusal('Give the path of a Markdown file.');
  return resolve(root, path.replace(/^~(?=\/)/, homedir()));
}

/** Shows how a plan was read. Nothing is written before Enter, which runs `go`. */
async function showReading(ui: Ui, changes: PlanChanges, go: () => Promise<string>): Promise<void> {
  const { describeChanges } = await import('../../../actions/plan/wording.ts');
  ui.open(
    <Dialog
      title={`How ${basename(changes.plan.file)} is read`}
      keys={[{ key: 'enter', word: 'go ahead', closes: true, run: go }]}
    >
      <Scroll>
        {changes.unplaced.map(({ line, text }, index) => (
          <Paragraph key={index} tone="warning">{`line ${line}: ${text}`}</Paragraph>
        ))}
        <Paragraph>{describeChanges(changes, null, { isDone: false }).join('\n')}</Paragraph>
      </Scroll>
    </Dialog>,
  );
}

export function openPlan(ui: Ui): void {
  const { root, team, session } = ui;
  const last = session.tasks.findLast(({ meta }) => meta?.plan)?.meta?.plan;
  ui.open(
    <Form
      title="Read a plan"
      verb="read"
      fields={[
        { name: 'file', initial: last?.file, placeholder: 'a Markdown file, as docs/plan.md' },
        { ...GROUPING, initial: last?.by_section ? BY_SECTION : null },
      ]}
      preview="You see the reading first. A plan that is read again brings its waiting tasks up to date."
      onSubmit={async ({ file, grouping }) => {
        const { loadPlan } = await import('../../../protocols/pairing/plan.ts');
        const { planChanges } = await import('../../../actions/plan/changes.ts');
        const { changeSummary } = await import('../../../actions/plan/wording.ts');
        const { addPlan } = await import('../../../actions/plan.ts');
        const plan = loadPlan(planPath(root, file), { bySection: grouping === BY_SECTION });
        const add = async (): Promise<string> => `${changeSummary(await addPlan(team, plan), null)}.`;
        await showReading(ui, planChanges(root, session, plan), add);
        return '';
      }}
    />,
  );
}
