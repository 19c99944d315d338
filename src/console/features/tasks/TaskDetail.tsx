import { useMemo, type ReactElement } from 'react';
import { tokenText } from '../../../board/agent-text.ts';
import { latestEntries } from '../../../board/timeline.ts';
import { tokensOfTask } from '../../../board/tokens.ts';
import { duration } from '../../../platform/time.ts';
import { sizeText } from '../../../protocols/code/diff.ts';
import { FILES } from '../../../protocols/pairing/files.ts';
import { hasRealText } from '../../../protocols/pairing/formats/notes.ts';
import { readiesOf, snapshotsOf } from '../../../protocols/pairing/rules/hand-ins.ts';
import { blockersOf, isFinished, ROLES, type Task } from '../../../protocols/pairing/rules/tasks.ts';
import type { Session } from '../../../protocols/pairing/session.ts';
import type { Entry } from '../../../protocols/report.ts';
import { Markdown } from '../../components/Markdown.tsx';
import { cell, Fact, Row, Section } from '../../components/Row.tsx';
import { joined, timeOfDay, widest, type Sign } from '../../phrases.ts';
import { useUi } from '../../ui.ts';
import { wordsOf } from '../timeline/Entries.tsx';

/** Of each kind. The Timeline has them all. */
const MOST_ENTRIES = 40;

export function statusOf(task: Task, { tasks }: Session): Sign & { readonly word: string } {
  if (task.status === 'done') return { text: '✓', word: 'done', tone: 'good' };
  if (task.status === 'abandoned') return { text: '✗', word: 'abandoned', tone: 'muted' };
  if (task.status === 'in_progress') return { text: '●', word: 'under way', tone: 'focus' };
  if (task.status === null) return { text: '?', word: 'unknown', tone: 'muted' };
  const blockers = blockersOf(task, tasks);
  return { text: '○', word: blockers.length > 0 ? `after ${blockers.join(',')}` : 'open', tone: 'text' };
}

/** From when its first driver sat down. Null where the files hold no time. */
function durationOf({ id, status }: Task, { drives, events }: Session, now: number): string | null {
  const start = drives.find(({ task }) => task === id)?.at;
  const ending = events.findLast(
    ({ task, name }) => task === id && (name === 'task_complete' || name === 'task_abandon'),
  );
  const end = isFinished(status) ? ending?.at : now;
  if (typeof start !== 'number' || typeof end !== 'number') return null;
  return `${isFinished(status) ? 'took' : 'for'} ${duration(Math.max(0, end - start))}`;
}

/** A handed-in note, without the headings that have nothing under them. */
function withoutEmptyHeadings(note: string): string {
  return `${note}\n`.replace(/^#+ .*\s*(?=^#+ |(?![^]))/gm, '');
}

function Said({
  title,
  entries,
}: {
  readonly title: string;
  readonly entries: readonly Entry[];
}): ReactElement | null {
  if (entries.length === 0) return null;
  const speakerOf = ({ agent, kind, label }: Entry): string =>
    [agent, kind === 'chat' && label].filter(Boolean).join(' ');
  const width = widest(entries.map(speakerOf), 24);
  return (
    <Section title={entries.length < MOST_ENTRIES ? title : `${title}, the last ${MOST_ENTRIES}`}>
      {entries.map((entry, index) => (
        <Row
          key={index}
          cells={[cell(timeOfDay(entry.at), 5, 'muted'), cell(speakerOf(entry), width)]}
          text={wordsOf(entry)}
          isWhole
          isMarkdown
        />
      ))}
    </Section>
  );
}

export function TaskDetail({ id }: { readonly id: string }): ReactElement | null {
  const { board, now } = useUi();
  const { session, histories, code } = board;
  const [checkpoints = [], chat = []] = useMemo(
    () =>
      ['checkpoint', 'chat'].map((kind) =>
        latestEntries(histories, MOST_ENTRIES, (entry) => entry.task === id && entry.kind === kind),
      ),
    [histories, id],
  );
  const task = session?.task(id);
  if (!session || !task) return null;
  const driver = session.teammate(task.driver);
  const diff = code.task(id)?.diff;
  const tokens = tokensOfTask(board, id);
  const advice = session.advice.filter((item) => item.task === id).slice(-MOST_ENTRIES);
  const rotation = session.drives
    .slice(-20)
    .map((drive) => `${drive.task} ${drive.driver}${drive.isOverride ? ' (override)' : ''}`);
  const notes = [
    ...readiesOf(session)
      .filter((ready) => ready.task === id)
      .map(({ agent, kind, notes: text }) => ({
        title: joined(['READY', agent, kind.replaceAll('_', ' ')]),
        text,
      })),
    ...snapshotsOf(session)
      .filter(({ tasks }) => tasks.includes(id))
      .map(({ agent, text }) => ({ title: `Snapshot · ${agent}`, text })),
    ...ROLES.flatMap((role) => task[role] ?? [])
      .map((agent) => ({
        title: `Handoff · ${agent}`,
        text: session.fileFor(FILES.handoffs, agent)?.doc ?? '',
      }))
      .filter(({ text }) => hasRealText(text)),
  ];
  return (
    <>
      <Fact label="title" isMarkdown>
        {task.title}
      </Fact>
      <Fact label="status">
        {joined([
          statusOf(task, session).word,
          durationOf(task, session, now),
          diff && diff.files.length > 0 && sizeText(diff),
          tokens !== null && tokens > 0 && `${tokenText(tokens)} tokens`,
        ])}
      </Fact>
      <Fact label="about" isMarkdown>
        {task.description}
      </Fact>
      <Fact label="done when" isMarkdown>
        {task.doneWhen}
      </Fact>
      <Fact label="after">{task.after.join(', ')}</Fact>
      {ROLES.map((role) => (
        <Fact key={role} label={role}>
          {task[role]}
        </Fact>
      ))}
      <Fact label="write set">{(driver?.task === id ? driver.writeSet : task.files).join(', ')}</Fact>
      <Fact label="outcome" isMarkdown>
        {task.meta?.completion_note || task.meta?.abandon_note}
      </Fact>
      <Fact label="rotation">{rotation.join(' → ')}</Fact>
      {advice.length > 0 && (
        <Section title="Advice">
          {advice.map(({ id: adviceId, status, isBlocking, text, resolution }) => (
            <Row
              key={adviceId}
              cells={[
                cell(adviceId, undefined, isBlocking ? 'danger' : undefined),
                cell(status.toLowerCase(), undefined, 'muted'),
              ]}
              text={text}
              isWhole
              isMarkdown
            >
              {resolution && (
                <Markdown
                  tone="muted"
                  text={`→ ${resolution.author ? `${resolution.author}: ` : ''}${resolution.text}`}
                />
              )}
            </Row>
          ))}
        </Section>
      )}
      <Said title="Checkpoints" entries={checkpoints} />
      <Said title="Chat" entries={chat} />
      {notes.map(({ title, text }, index) => (
        <Section key={index} title={title}>
          <Markdown text={withoutEmptyHeadings(text)} />
        </Section>
      ))}
    </>
  );
}
