import { useMemo, type ReactElement } from 'react';
import { count, linesOf } from '../../../platform/words.ts';
import { hasFailedVerification } from '../../../protocols/loop/obstacles.ts';
import { loopStatus, type Loop } from '../../../protocols/loop/report.ts';
import { findingText, GATE_NAMES, GATES, isBlocking } from '../../../protocols/loop/summary.ts';
import { usageText } from '../../../protocols/loop/wording.ts';
import { selectionIn } from '../../components/cursor.ts';
import { Diff } from '../../components/Diff.tsx';
import { List } from '../../components/List.tsx';
import { Markdown } from '../../components/Markdown.tsx';
import { Fill, Pane, useRoom } from '../../components/Pane.tsx';
import { Panes } from '../../components/Panes.tsx';
import { Hint } from '../../components/Parts.tsx';
import { cell, Fact, linesFor, Row } from '../../components/Row.tsx';
import { Scroll } from '../../components/Scroll.tsx';
import { Paragraph, Text } from '../../components/Text.tsx';
import { age, widest } from '../../phrases.ts';
import type { Setting } from '../../store.ts';
import type { Tone } from '../../terminal/theme.ts';
import { useUi, type Ui } from '../../ui.ts';

const DOCUMENTS = ['spec', 'plan', 'diff', 'changes', 'verification', 'log', 'packet', 'retro'] as const;
type Document = (typeof DOCUMENTS)[number];

const AT_GATE = { spec: 'spec', plan: 'plan', qa: 'diff', merge: 'diff', done: 'retro' } as const;
const STATE_TONES: Record<Loop['state'], Tone> = {
  running: 'focus',
  review: 'warning',
  failed: 'danger',
  done: 'good',
  aborted: 'muted',
};

/** The document that the lead has turned to. That is forgotten when the loop moves on. */
function turnedTo({ id, gate, state, corrections }: Loop): Setting<Document | null> {
  return { name: `document of ${id} ${gate} ${state} ${corrections}`, initial: null };
}

const documentsOf = ({ texts }: Loop): Document[] => DOCUMENTS.filter((name) => texts[name] !== null);

/** The one that the lead has turned to, else the one that says why the loop is where it is. */
function shownDocument(ui: Ui, loop: Loop): Document {
  const wanted = [
    ui.get(turnedTo(loop)),
    loop.state !== 'running' && hasFailedVerification(loop) ? 'verification' : null,
    loop.state === 'running' || loop.state === 'failed' ? 'log' : AT_GATE[loop.gate],
    ...DOCUMENTS,
  ] as const;
  return wanted.find((name) => name !== null && loop.texts[name] !== null) ?? 'log';
}

/** By default to the next one. */
export function turnDocument(ui: Ui, loop: Loop, name?: Document): void {
  const documents = documentsOf(loop);
  const next = documents[(documents.indexOf(shownDocument(ui, loop)) + 1) % documents.length];
  ui.set(turnedTo(loop), name ?? next ?? null);
}

function Summary({ loop }: { readonly loop: Loop }): ReactElement {
  const reached = GATES.indexOf(loop.gate);
  return (
    <>
      <Text>
        {GATES.slice(0, -1).map((gate, index) => {
          if (index < reached)
            return (
              <Text key={gate} tone="good">
                ✓ {GATE_NAMES[gate]}{' '}
              </Text>
            );
          return (
            <Text key={gate} tone={index === reached ? 'strong' : 'muted'}>
              {index === reached ? '●' : '·'} {GATE_NAMES[gate]}{' '}
            </Text>
          );
        })}
      </Text>
      <Paragraph tone={STATE_TONES[loop.state]}>It {loopStatus(loop)}</Paragraph>
      {loop.findings.map((finding, index) => (
        <Paragraph key={index} tone={isBlocking(finding) ? 'danger' : 'warning'}>
          {findingText(finding)}
        </Paragraph>
      ))}
      <Fact label="objective" isMarkdown>
        {loop.objective}
      </Fact>
      <Fact label="executor">{[loop.backend, loop.model].filter(Boolean).join(', ')}</Fact>
      <Fact label="used">{usageText(loop.usage)}</Fact>
      <Fact label="sent back">{loop.corrections > 0 && count(loop.corrections, 'time')}</Fact>
      <Fact label="branch">{loop.branch}</Fact>
      <Fact label="ADR">{loop.adrs.map(({ path, title }) => `${title} (${path})`).join('\n')}</Fact>
    </>
  );
}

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

function DocumentPane({ loop }: { readonly loop: Loop }): ReactElement {
  const ui = useUi();
  const name = shownDocument(ui, loop);
  const id = `${name} of ${loop.id}`;
  const text = loop.texts[name] ?? '';
  const isDiff = name === 'diff' || name === 'changes';
  const isOutput = name === 'log' || name === 'verification';
  const key = ui.keyOf('document');
  return (
    <Pane
      title={name === 'changes' ? 'changes since it was sent back' : name}
      status={key !== null && <Hint keyLabel={key} word="next document" />}
      subject={{ loop: loop.id }}
    >
      {isDiff && <Fill>{(room) => <Diff key={id} text={text} {...room} />}</Fill>}
      {isOutput && <Output id={id} text={text} />}
      {!isDiff && !isOutput && (
        <Scroll key={id}>
          <Markdown text={text} />
        </Scroll>
      )}
    </Pane>
  );
}

export function Loops(): ReactElement {
  const ui = useUi();
  const { loops } = ui.board;
  const selection = selectionIn(ui, 'loops', loops, ({ id }) => id);
  const loop = selection.item;
  const idWidth = widest(
    loops.map(({ id }) => id),
    24,
  );
  const list = (
    <Pane title={`Loops · ${loops.length}`}>
      <List
        selection={selection}
        height={Math.ceil(ui.size.rows / 8)}
        subjectOf={(each) => ({ loop: each.id, detail: { title: each.id, body: <Summary loop={each} /> } })}
        whenEmpty="No loops. Start one with popcorn loop start."
      >
        {({ id, gate, state, since, objective }) => (
          <Row
            cells={[
              cell(id, idWidth),
              cell(GATE_NAMES[gate], 5),
              cell(state, 7, STATE_TONES[state]),
              cell(age(ui.now, since), 5, 'muted'),
            ]}
            text={objective}
            tone="muted"
          />
        )}
      </List>
    </Pane>
  );
  const summary = loop && (
    <Pane title={loop.id} subject={{ loop: loop.id }}>
      <Scroll key={loop.id}>
        <Summary loop={loop} />
      </Scroll>
    </Pane>
  );
  // Code needs the width, so the summary stands beside it only on a wide screen.
  const below =
    ui.size.columns >= 110
      ? [{ panes: ['loop', 'document'], widths: [1, 2], grow: 1, least: 4 }]
      : [
          { panes: ['loop'], grow: 1, least: 3 },
          { panes: ['document'], grow: 3, least: 3 },
        ];
  return (
    <Panes
      panes={{ loops: list, document: loop && <DocumentPane loop={loop} />, loop: summary }}
      bands={[{ panes: ['loops'] }, ...below]}
    />
  );
}
