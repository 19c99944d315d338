import { useMemo, type ReactElement } from 'react';
import { linesOf } from '../../../platform/words.ts';
import type { TextName } from '../../../protocols/loop/places.ts';
import type { Loop } from '../../../protocols/loop/report.ts';
import { selectionIn } from '../../components/cursor.ts';
import { Diff } from '../../components/Diff.tsx';
import { List } from '../../components/List.tsx';
import { Markdown } from '../../components/Markdown.tsx';
import { Fill, Pane, useRoom } from '../../components/Pane.tsx';
import { Hint } from '../../components/Parts.tsx';
import { linesFor, Row } from '../../components/Row.tsx';
import { Scroll } from '../../components/Scroll.tsx';
import { useUi } from '../../ui.ts';
import { shownDocument } from './documents.ts';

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
function Output({ id, text }: { readonly id: string; readonly text: string }): ReactElement {
  const { width } = useRoom();
  const lines = useMemo(
    () => linesOf(text.trimEnd()).map((line, number) => ({ line: line.slice(0, 8000), number })),
    [text],
  );
  return (
    <List
      selection={selectionIn(useUi(), id, lines, ({ number }) => String(number), { follows: true })}
      linesOf={({ line }) => linesFor(line, width)}
    >
      {({ line }) => <Row cells={[]} text={line || ' '} isWhole />}
    </List>
  );
}

function Document({ loop, name }: { readonly loop: Loop; readonly name: TextName }): ReactElement {
  const id = `${name} of ${loop.id}`;
  const text = loop.texts[name] ?? '';
  if (name === 'log' || name === 'verification') return <Output id={id} text={text} />;
  if (name === 'diff' || name === 'changes') {
    return <Fill>{(room) => <Diff key={id} text={text} {...room} />}</Fill>;
  }
  return (
    <Scroll key={id}>
      <Markdown text={text} />
    </Scroll>
  );
}

export function DocumentPane({ loop }: { readonly loop: Loop }): ReactElement {
  const ui = useUi();
  const name = shownDocument(ui, loop);
  return (
    <Pane
      title={TITLES[name]}
      status={<Hint keyLabel={ui.keyOf('document')} word="next document" />}
      subject={{ loop: loop.id }}
    >
      <Document loop={loop} name={name} />
    </Pane>
  );
}
