import type { ReactElement } from 'react';
import { tokenText } from '../../../board/agent-text.ts';
import { checksText, reviewStageOf } from '../../../board/review-text.ts';
import { tokensOfTask } from '../../../board/tokens.ts';
import { FILES } from '../../../protocols/pairing/files.ts';
import { hasRealText } from '../../../protocols/pairing/formats/notes.ts';
import { readiesOf, snapshotsOf } from '../../../protocols/pairing/rules/notes.ts';
import {
  flagsOf,
  reviewOf,
  reviewState,
  submittedNotes,
  type Review,
} from '../../../protocols/pairing/rules/review.ts';
import { blockersOf, ROLES, type Task } from '../../../protocols/pairing/rules/tasks.ts';
import type { Session } from '../../../protocols/pairing/session.ts';
import { fact, Markdown, quote, Rows, Section, type Row } from '../../components/index.ts';
import { joined, reviewTone, sizeOf, type Sign } from '../../phrases.ts';
import { useUi } from '../../ui.ts';
import { durationOf, Said, TaskAdvice } from './history.tsx';

export function statusOf(task: Task, session: Session): Sign & { readonly word: string } {
  if (task.status === 'done') {
    return { text: '✓', word: reviewState(session, task.id) ?? 'done', tone: 'good' };
  }
  const stage = reviewStageOf(session, task.id);
  if (stage) return { text: '◐', word: stage.word, tone: reviewTone(stage) };
  if (task.meta?.taken_back) return { text: '✗', word: 'taken back', tone: 'muted' };
  if (task.status === 'abandoned') return { text: '✗', word: 'abandoned', tone: 'muted' };
  if (task.status === 'in_progress') return { text: '●', word: 'under way', tone: 'focus' };
  if (task.status === null) return { text: '?', word: 'unknown', tone: 'muted' };
  const blockers = blockersOf(task, session.tasks);
  return { text: '○', word: blockers.length > 0 ? `after ${blockers.join(',')}` : 'open', tone: 'text' };
}

/** What the agents have handed in for a task. */
function notesOn(task: Task, session: Session): { title: string; text: string }[] {
  const readies = readiesOf(session)
    .filter((ready) => ready.task === task.id)
    .map(({ agent, kind, notes }) => ({
      title: joined(['READY', agent, kind.replaceAll('_', ' ')]),
      text: notes,
    }));
  const snapshots = snapshotsOf(session)
    .filter(({ tasks }) => tasks.includes(task.id))
    .map(({ agent, text }) => ({ title: `Snapshot · ${agent}`, text }));
  const handoffs = ROLES.flatMap((role) => task[role] ?? [])
    .map((agent) => ({
      title: `Handoff · ${agent}`,
      text: session.fileFor(FILES.handoffs, agent)?.doc ?? '',
    }))
    .filter(({ text }) => hasRealText(text));
  return [...readies, ...snapshots, ...handoffs];
}

function reviewRows(review: Review): (Row | false)[] {
  const { approval, checks, commit } = review;
  return [
    quote(
      'verdict',
      approval && `${approval.agent} approves${approval.text && `: ${approval.text}`}`,
      'good',
    ),
    fact('checks', checksText(checks), checks?.state === 'failed' ? 'danger' : undefined),
    fact('commit', commit?.slice(0, 7)),
    quote('submitted', submittedNotes(review)),
  ];
}

const withoutEmptyHeadings = (note: string): string => `${note}\n`.replace(/^#+ .*\s*(?=^#+ |(?![^]))/gm, '');

export function TaskDetail({ id }: { id: string }): ReactElement | null {
  const { board, now } = useUi();
  const { session, code } = board;
  const task = session?.task(id);
  if (!session || !task) return null;
  const driver = session.teammate(task.driver);
  const tokens = tokensOfTask(board, id) ?? 0;
  const spent = [
    durationOf(task, session, now),
    sizeOf(code.task(id)?.diff),
    tokens > 0 && `${tokenText(tokens)} tokens`,
  ];
  const rotation = session.drives
    .slice(-20)
    .map((drive) => `${drive.task} ${drive.driver}${drive.isOverride ? ' (override)' : ''}`);
  const review = reviewOf(session, id);
  const flags = flagsOf(session).filter((flag) => flag.task === id);
  const facts = [
    quote('title', task.title),
    fact('status', joined([statusOf(task, session).word, ...spent])),
    ...flags.map(({ agent, text }) => quote('flag', `${agent}: ${text}`, 'warning')),
    ...(review ? reviewRows(review) : []),
    quote('about', task.description),
    quote('done when', task.doneWhen),
    fact('after', task.after.join(', ')),
    ...ROLES.map((role) => fact(role, task[role])),
    fact('write set', (driver?.task === id ? driver.writeSet : task.files).join(', ')),
    quote('outcome', task.meta?.abandon_note || (!review?.approval && task.meta?.completion_note)),
    fact('reopened as', task.meta?.reopened_as),
    fact('plan', task.meta?.plan && joined([task.meta.plan.file, task.meta.plan.section, task.meta.plan.id])),
    fact('rotation', rotation.join(' → ')),
  ];
  return (
    <>
      <Rows rows={facts} />
      <TaskAdvice advice={session.advice.filter((item) => item.task === id)} />
      <Said title="Checkpoints" task={id} kind="checkpoint" />
      <Said title="Chat" task={id} kind="chat" />
      {notesOn(task, session).map(({ title, text }, index) => (
        <Section key={index} title={title}>
          <Markdown text={withoutEmptyHeadings(text)} />
        </Section>
      ))}
    </>
  );
}
