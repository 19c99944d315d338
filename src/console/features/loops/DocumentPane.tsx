import { useMemo, type ReactElement } from 'react';
import { linesOf } from '../../../platform/words.ts';
import { FORMAT_MARK } from '../../../protocols/loop/markdown.ts';
import type { TextName } from '../../../protocols/loop/places.ts';
import type { Loop } from '../../../protocols/loop/loops.ts';
import { Diff, Fill, Hint, List, Markdown, Pane, Scroll, selectionIn } from '../../components/index.ts';
import { useUi } from '../../ui.ts';
import { shownDocument } from './documents.ts';
import { subjectOf } from './Summary.tsx';

const TITLES: Record<TextName, string> = {
  spec: 'spec',
  plan: 'plan',
  diff: 'diff',
  changes: 'changes since it was sent back',
  verification: 'verification',
  log: "executor's log",
  packet: 'packet',
  retro: 'retro',
};

/** A program's output, following its end. Long lines are wrapped and never cut. */
function Output({ id, text }: { id: string; text: string }): ReactElement {
  const lines = useMemo(
    () => linesOf(text.trimEnd()).map((line, number) => ({ line: line.slice(0, 8000), number })),
    [text],
  );
  const selection = selectionIn(useUi(), id, lines, ({ number }) => String(number), { follows: true });
  return <List selection={selection}>{({ line }) => ({ text: line || ' ', fit: 'whole' })}</List>;
}

/** The diff lists its own files, and should open on code. */
function withoutFileList(diff: string): string {
  return diff.slice(Math.max(0, diff.search(/^diff --git /m)));
}

function Document({ loop, name }: { loop: Loop; name: TextName }): ReactElement {
  const id = `${name} of ${loop.id}`;
  const text = loop.texts[name] ?? '';
  if (name === 'log' || name === 'verification') return <Output id={id} text={text} />;
  if (name === 'diff' || name === 'changes') {
    return <Fill>{(room) => <Diff key={id} text={withoutFileList(text)} {...room} />}</Fill>;
  }
  return (
    <Scroll key={id}>
      <Markdown text={name === 'retro' || name === 'packet' ? text.replace(FORMAT_MARK, '') : text} />
    </Scroll>
  );
}

export function DocumentPane({ loop }: { loop: Loop }): ReactElement {
  const ui = useUi();
  const name = shownDocument(ui, loop);
  return (
    <Pane
      title={TITLES[name]}
      status={<Hint command="document" word="next document" />}
      subject={subjectOf(loop)}
    >
      <Document loop={loop} name={name} />
    </Pane>
  );
}
