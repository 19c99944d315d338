import { confined } from '../../../files/confine.ts';
import { Refusal } from '../../../platform/errors.ts';
import { whyNot } from '../../../protocols/loop/obstacles.ts';
import type { Loop } from '../../../protocols/loop/loops.ts';
import { isBoxed, select, cell, Markdown, Menu, Reader } from '../../components/index.ts';
import type { Subject } from '../../subject.ts';
import { inGroup, type Feature, type Ui } from '../../ui.ts';
import { confirmAbort, confirmApproval, confirmMerge, openRejection, openResumption } from './decisions.tsx';
import { toggleChanges, turnToNext, shownDocument } from './documents.ts';
import { chooseWithdrawal, openDeletions, openFinding, refusedDeletions } from './findings.tsx';
import { Loops } from './Loops.tsx';
import { openStart } from './start.tsx';
import { findLoop, loopOf, runStep, stepCommand } from './steps.ts';

async function readAdr(ui: Ui, id: string, path: string): Promise<void> {
  const { adrText } = await import('../../../protocols/loop/gates/adrs.ts');
  const text = await adrText(ui.root, id, path);
  ui.open(<Reader title={path} body={<Markdown text={text} />} />);
}

async function chooseAdr(ui: Ui, { id, adrs }: Loop): Promise<void> {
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
function fileToEdit(ui: Ui, loop: Loop, inDiff: string | undefined): string | undefined {
  const document = [shownDocument(ui, loop), loop.gate].find((name) => name === 'spec' || name === 'plan');
  return inDiff ?? (document && loop.documents[document]);
}

/** The lead's own fix. The gate is then checked again, so that the screen shows what would be approved. */
async function editInWorktree(ui: Ui, loop: Loop, inDiff: string | undefined): Promise<string> {
  const reason = whyNot('resume', loop);
  if (reason !== null) throw new Refusal(reason);
  const file = fileToEdit(ui, loop, inDiff);
  if (file === undefined) throw new Refusal('Move to a file in the diff first.');
  // The board's copy is one that agents can write.
  const { readRecord } = await import('../../../protocols/loop/record.ts');
  await ui.host.edit(confined(readRecord(ui.root, loop.id).worktree, file));
  return runStep(ui.root, ['show', loop.id], `Read ${file} again.`);
}

function review(ui: Ui, { loop }: Subject): void {
  const waiting = ui.board.loops.find(({ state }) => state === 'review' || state === 'failed');
  ui.show('loops', 'document');
  select(ui, 'loops', loop ?? waiting?.id);
}

const reading = inGroup('Loops', { view: 'loops' }, [
  {
    id: 'document',
    keys: ['d'],
    does: 'Turn to the next document: spec, plan, diff, log',
    hint: 'next document',
    // A box has room for the hint in its title.
    isApt: ({ size }, { loop }) => loop !== undefined && !isBoxed(size),
    run: (ui, subject) => turnToNext(ui, loopOf(ui, subject)),
  },
  {
    id: 'loop-changes',
    keys: ['S'],
    does: 'Show what has changed since it was sent back',
    hint: 'what changed',
    isApt: (ui, subject) => typeof findLoop(ui, subject)?.texts.changes === 'string',
    run: (ui, subject) => toggleChanges(ui, loopOf(ui, subject)),
  },
  {
    id: 'loop-adr',
    keys: ['i'],
    does: "Read one of the project's decision records",
    hint: 'ADRs',
    needs: 'project',
    isApt: (ui, subject) => Boolean(findLoop(ui, subject)?.adrs.length),
    run: (ui, subject) => chooseAdr(ui, loopOf(ui, subject)),
  },
]);

const deciding = inGroup('Loops', { writes: true, view: 'loops' }, [
  stepCommand({
    id: 'approve',
    step: 'approve',
    keys: ['a'],
    does: 'Approve this gate',
    hint: 'approve',
    take: confirmApproval,
  }),
  stepCommand({
    id: 'merge',
    step: 'merge',
    keys: ['m'],
    does: 'Merge, once QA is approved',
    hint: 'merge',
    take: confirmMerge,
  }),
  stepCommand({
    id: 'resume',
    step: 'resume',
    keys: ['u'],
    does: 'Resume it, or verify it again',
    hint: 'resume',
    suits: ({ state }) => state === 'failed',
    take: (ui, { id }) => runStep(ui.root, ['resume', id], `Resumed ${id}.`),
  }),
  stepCommand({
    id: 'loop-settings',
    step: 'resume',
    keys: ['U'],
    does: 'Resume it with another model, verification, time limit or constraint',
    hint: 'change and resume',
    suits: ({ state, isAsking }) => state === 'failed' || isAsking,
    take: openResumption,
  }),
  stepCommand({
    id: 'reject',
    step: 'reject',
    keys: ['x'],
    does: 'Send it back with feedback',
    hint: 'reject',
    take: openRejection,
  }),
  stepCommand({
    id: 'loop-allow-delete',
    step: 'allow-delete',
    keys: ['X'],
    does: 'Allow the deletion of files',
    hint: 'allow deletion',
    suits: (loop) => refusedDeletions(loop).length > 0,
    take: openDeletions,
  }),
  stepCommand({
    id: 'finding',
    step: 'finding',
    keys: ['o'],
    does: 'Add a MODERATE or MINOR finding',
    hint: 'finding',
    take: openFinding,
  }),
  stepCommand({
    id: 'loop-withdraw',
    step: 'withdraw',
    keys: ['w'],
    does: 'Withdraw one of your findings',
    hint: 'withdraw',
    take: chooseWithdrawal,
  }),
  {
    id: 'loop-edit',
    keys: ['e'],
    does: "Open the document, or the diff's file, in $EDITOR",
    hint: 'edit',
    isApt(ui, subject) {
      const loop = findLoop(ui, subject);
      return loop?.state === 'review' && fileToEdit(ui, loop, subject.file) !== undefined;
    },
    run: (ui, subject) => editInWorktree(ui, loopOf(ui, subject), subject.file),
  },
  stepCommand({
    id: 'abort',
    step: 'abort',
    keys: ['D'],
    does: 'Abort it, and keep its branch',
    hint: 'abort',
    take: confirmAbort,
  }),
]);

export const loops: Feature = {
  views: [
    { id: 'loops', name: 'Loops', key: '7', isUsed: (board) => board.loops.length > 0, Component: Loops },
  ],
  commands: [
    { id: 'review', keys: ['v'], does: 'Review the loop that needs you', group: 'Loops', run: review },
    ...deciding,
    ...reading,
    {
      id: 'loop-start',
      keys: ['L'],
      does: 'Start a loop',
      group: 'Loops',
      hint: 'new loop',
      writes: true,
      needs: 'project',
      hintedIn: ['loops'],
      run: openStart,
    },
  ],
};
