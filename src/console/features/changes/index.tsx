import type { ReactElement } from 'react';
import { Refusal } from '../../../platform/errors.ts';
import { changeSummary } from '../../../protocols/code/diff.ts';
import { Hint, Reader, Section, Text, commandKey, Dialog, useClose } from '../../components/index.ts';
import type { Subject } from '../../subject.ts';
import { useUi, type Feature, type Ui } from '../../ui.ts';
import { useCommands } from '../../input/listeners.ts';
import { sizeOf } from '../../phrases.ts';
import { adviceSubject } from '../advice/AdviceDetail.tsx';
import { accept, subjectToAccept } from './accept.ts';
import { changeNamed, changeOfSubject, isEditOrCheckpoint, type ChangeName } from './change.ts';
import { Changes, selectedStep } from './Changes.tsx';
import { ChangeBody } from './ChangeBody.tsx';
import { useWorkingTree } from './working-tree.ts';

/** One change on the whole screen. Esc leads back to where it was opened. */
function ChangeDialog({ name }: { name: ChangeName }): ReactElement {
  const ui = useUi();
  const close = useClose();
  const change = changeNamed(ui.board, name);
  useWorkingTree();
  useCommands({ detail: close, quit: close, diff: close });

  const files = change?.diff.files.length ?? 0;
  const acceptable = subjectToAccept(ui.board, name);
  const keys = [
    acceptable !== null &&
      commandKey(ui, 'accept', { word: 'accept', closes: true, run: () => accept(ui, acceptable) }),
    commandKey(ui, 'raise', { word: 'advise' }),
    files > 1 && commandKey(ui, 'next-file', { word: 'next file' }),
    files > 0 && commandKey(ui, 'next-hunk', { word: 'next hunk' }),
    files > 0 && commandKey(ui, 'search', { word: 'search' }),
  ];
  return (
    <Dialog title={change?.title ?? 'Changes'} status={sizeOf(change?.diff)} keys={keys} isFull>
      {change ? <ChangeBody change={change} /> : <Text tone="muted">Its snapshots are gone.</Text>}
    </Dialog>
  );
}

/** What is selected, else the task that was driven last. */
function changeToShow(ui: Ui, subject: Subject): ChangeName | null {
  const { board, state } = ui;
  if (state.view === 'changes') return selectedStep(ui).item?.name ?? null;
  const task = board.session?.currentTask?.id ?? board.session?.drives.at(-1)?.task;
  return changeOfSubject({ task, ...subject });
}

function openDiff(ui: Ui, subject: Subject): void {
  const name = changeToShow(ui, subject);
  const { code } = ui.board;
  if (!code.hasSnapshots) throw new Refusal(code.notice ?? '');
  if (name === null) throw new Refusal('No task has begun.');
  if (changeNamed(ui.board, name) === null) {
    throw new Refusal(`No snapshot was taken for ${name.kind === 'entry' ? 'this' : name.id}.`);
  }
  ui.open(<ChangeDialog name={name} />);
}

function hasDiff(ui: Ui, subject: Subject): boolean {
  const name = changeOfSubject(subject);
  return name !== null && ui.state.view !== 'changes' && changeNamed(ui.board, name) !== null;
}

/** A line of the timeline opens on its code: an edit or a checkpoint as a diff, and advice with the lines that it names. */
function dialogFor(subject: Subject, { board }: Ui): ReactElement | undefined {
  const { entry } = subject;
  const advice = entry && board.session?.advice.find(({ id }) => id === entry.advice);
  const detail = advice && adviceSubject(advice).detail;
  if (detail) return <Reader {...detail} subject={subject} />;
  if (!isEditOrCheckpoint(entry) || !board.code.ofEntry(entry)?.files.length) return undefined;
  return <ChangeDialog name={{ kind: 'entry', entry }} />;
}

/** Below the detail of a piece of advice. */
function FixSize({ subject }: { subject: Subject }): ReactElement | null {
  const ui = useUi();
  const id = subject.advice;
  const change = id === undefined ? null : changeNamed(ui.board, { kind: 'advice', id });
  if (!change) return null;
  return (
    <Section title={change.title}>
      <Text>
        {`${changeSummary(change.diff)}  `}
        {change.diff.files.length > 0 && <Hint command="diff" word="show the diff" />}
      </Text>
    </Section>
  );
}

const selectedToAccept = (ui: Ui): string | null => subjectToAccept(ui.board, selectedStep(ui).item?.name);

function acceptSelected(ui: Ui): Promise<string> {
  const subject = selectedToAccept(ui);
  if (subject === null) throw new Refusal('This change does not need you.');
  return accept(ui, subject);
}

export const changes: Feature = {
  views: [
    { id: 'changes', name: 'Changes', key: '8', isUsed: ({ code }) => code.hasSnapshots, Component: Changes },
  ],
  commands: [
    {
      id: 'diff',
      keys: ['d'],
      does: 'Show the diff of the selected task, edit or advice',
      group: 'Code',
      hint: 'diff',
      needs: 'team',
      isAbout: (subject) => changeOfSubject(subject) !== null,
      isApt: hasDiff,
      run: openDiff,
    },
    {
      id: 'accept',
      keys: ['a'],
      does: 'Accept a change that needs you as it is',
      group: 'Code',
      hint: 'accept',
      view: 'changes',
      needs: 'team',
      writes: true,
      isApt: (ui) => selectedToAccept(ui) !== null,
      run: acceptSelected,
    },
  ],
  dialogFor,
  Section: FixSize,
};
