import { useMemo, type ReactElement } from 'react';
import { latestEntries } from '../../../board/timeline.ts';
import { duration } from '../../../platform/time.ts';
import type { Advice } from '../../../protocols/pairing/rules/advice.ts';
import { isFinished, type Task } from '../../../protocols/pairing/rules/tasks.ts';
import type { Session } from '../../../protocols/pairing/session.ts';
import type { Entry } from '../../../protocols/report.ts';
import { cell, Markdown, Rows, Section, type Row } from '../../components/index.ts';
import { timeCell } from '../../phrases.ts';
import { useUi } from '../../ui.ts';
import { wordsOf } from '../timeline/Entries.tsx';

/** Of each kind. The Timeline has them all. */
const MAX_ENTRIES = 40;

/** From when its first driver sat down. Null where the files hold no time. */
export function durationOf({ id, status }: Task, { drives, events }: Session, now: number): string | null {
  const start = drives.find(({ task }) => task === id)?.at;
  const ending = events.findLast(
    ({ task, name }) => task === id && (name === 'task_complete' || name === 'task_abandon'),
  );
  const end = isFinished(status) ? ending?.at : now;
  if (typeof start !== 'number' || typeof end !== 'number') return null;
  return `${isFinished(status) ? 'took' : 'for'} ${duration(Math.max(0, end - start))}`;
}

export function Said({
  title,
  task,
  kind,
}: {
  title: string;
  task: string;
  kind: string;
}): ReactElement | null {
  const { histories } = useUi().board;
  const entries = useMemo(() => {
    // An assignment repeats the task's own facts.
    const isWanted = (entry: Entry): boolean =>
      entry.task === task &&
      (entry.kind === kind || (kind === 'chat' && entry.kind === 'answer')) &&
      entry.label !== 'assign';
    return latestEntries(histories, MAX_ENTRIES, isWanted);
  }, [histories, task, kind]);
  if (entries.length === 0) return null;
  const rows = entries.map((entry) => ({
    cells: [timeCell(entry.at), cell(entry.agent), entry.label !== kind && cell(entry.label, 'muted')],
    text: wordsOf(entry),
    isMarkdown: true,
  }));
  return (
    <Section title={entries.length < MAX_ENTRIES ? title : `${title}, the last ${MAX_ENTRIES}`}>
      <Rows rows={rows} />
    </Section>
  );
}

function adviceRow({ id, status, isBlocking, text, resolution }: Advice): Row {
  const answer = resolution && `→ ${resolution.author ? `${resolution.author}: ` : ''}${resolution.text}`;
  return {
    cells: [cell(id, isBlocking ? 'danger' : undefined), cell(status.toLowerCase(), 'muted')],
    text,
    isMarkdown: true,
    below: answer && <Markdown tone="muted" text={answer} />,
  };
}

export function TaskAdvice({ advice }: { advice: readonly Advice[] }): ReactElement | null {
  if (advice.length === 0) return null;
  return (
    <Section title="Advice">
      <Rows rows={advice.slice(-MAX_ENTRIES).map(adviceRow)} />
    </Section>
  );
}
