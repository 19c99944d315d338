import { confined } from '../../../files/confine.ts';
import { Refusal } from '../../../platform/errors.ts';
import { whyNot } from '../../../protocols/loop/obstacles.ts';
import type { Loop } from '../../../protocols/loop/loops.ts';
import { cell, Markdown, Menu, Reader } from '../../components/index.ts';
import type { Ui } from '../../ui.ts';
import { shownDocument } from './documents.ts';
import { runStep } from './steps.ts';

async function readAdr(ui: Ui, id: string, path: string): Promise<void> {
  const { adrText } = await import('../../../protocols/loop/gates/adrs.ts');
  const text = await adrText(ui.root, id, path);
  ui.open(<Reader title={path} body={<Markdown text={text} />} />);
}

export async function chooseAdr(ui: Ui, { id, adrs }: Loop): Promise<void> {
  const [first] = adrs;
  if (!first) throw new Refusal('The project had no decision records when the loop began.');
  if (adrs.length === 1) return readAdr(ui, id, first.path);
  const choices = adrs.map(({ path, title }) => ({
    text: title,
    aside: [ui.size.columns >= 110 && cell(path, 'muted')],
    action: { word: 'read', run: (now: Ui) => readAdr(now, id, path) },
  }));
  ui.open(<Menu title="Decision records" choices={choices} isSearchable />);
}

/** The file under the diff's cursor, else the document that is shown or under review. */
export function fileToEdit(ui: Ui, loop: Loop, inDiff: string | undefined): string | undefined {
  const document = [shownDocument(ui, loop), loop.gate].find((name) => name === 'spec' || name === 'plan');
  return inDiff ?? (document && loop.documents[document]);
}

/** The lead's own fix. The gate is then checked again, so that the screen shows what would be approved. */
export async function editInWorktree(ui: Ui, loop: Loop, inDiff: string | undefined): Promise<string> {
  const reason = whyNot('resume', loop);
  if (reason !== null) throw new Refusal(reason);
  const file = fileToEdit(ui, loop, inDiff);
  if (file === undefined) throw new Refusal('Move to a file in the diff first.');
  // The board's copy is one that agents can write.
  const { readRecord } = await import('../../../protocols/loop/record.ts');
  await ui.host.edit(confined(readRecord(ui.root, loop.id).worktree, file));
  return runStep(ui.root, ['show', loop.id], `Read ${file} again.`);
}
