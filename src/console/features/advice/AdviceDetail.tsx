import type { ReactElement } from 'react';
import { duration } from '../../../platform/time.ts';
import type { Advice } from '../../../protocols/pairing/rules/advice.ts';
import { Markdown, Paragraph, Section } from '../../components/index.ts';
import { ago, joined } from '../../phrases.ts';
import type { Subject } from '../../subject.ts';
import { useUi } from '../../ui.ts';
import { CodeAround } from './NamedLines.tsx';

function AdviceDetail({ id }: { id: string }): ReactElement | null {
  const { board, now } = useUi();
  const item = board.session?.advice.find((each) => each.id === id);
  if (!item) return null;
  const { status, author, at, text, resolution } = item;
  const task = board.session?.currentTask;
  const blocked = task ? `${task.id}, and of every other task` : 'every task';
  const lasted = typeof resolution?.at === 'number' && at !== null && `after ${duration(resolution.at - at)}`;
  const outcome = joined([status, resolution?.author && `by ${resolution.author}`, lasted]);
  const origin = joined([`by ${author ?? 'an unknown author'}`, ago(now, at), `ADVICE.md:${item.line}`]);
  return (
    <>
      <Paragraph tone="muted">{origin}</Paragraph>
      {item.isBlocking && <Paragraph tone="danger">Blocks the completion of {blocked}.</Paragraph>}
      <Section>
        <Markdown text={text} />
      </Section>
      <CodeAround item={item} />
      <Section title={status === 'OPEN' ? 'Not answered yet' : outcome}>
        {resolution && <Markdown text={resolution.text} />}
      </Section>
    </>
  );
}

export function adviceSubject({ id, type }: Advice): Subject {
  return { advice: id, detail: { title: `${type} ${id}`, body: <AdviceDetail id={id} /> } };
}
