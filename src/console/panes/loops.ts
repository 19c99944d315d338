import { standingOf, type Loop } from '../../protocols/loop/report.ts';
import { findingText, GATE_NAMES, GATES, isBlocking } from '../../protocols/loop/summary.ts';
import { usageText } from '../../protocols/loop/wording.ts';
import { memoLast } from '../../platform/memo.ts';
import { count, linesOf } from '../../platform/words.ts';
import { cell, keycap, muted, paragraph, type Line } from '../terminal/line.ts';
import type { Tone } from '../terminal/theme.ts';
import type { Look } from '../look.ts';
import { listRows, textRows, type Pane, type Rows } from '../pane.ts';
import { age, labelled, widest } from '../phrases.ts';

const DOCUMENTS = ['spec', 'plan', 'diff', 'verification', 'log', 'packet', 'retro'] as const;
type Document = (typeof DOCUMENTS)[number];

export function documentsOf({ texts }: Loop): Document[] {
  return DOCUMENTS.filter((name) => texts[name] !== null);
}

/** The one that the lead has turned to, else the one that this gate is about. */
export function shownDocument(loop: Loop, chosen: string | null): Document {
  const atGate: Document =
    loop.state === 'running' || loop.state === 'failed'
      ? 'log'
      : ({ spec: 'spec', plan: 'plan', qa: 'diff', merge: 'diff', done: 'retro' } as const)[loop.gate];
  const present = documentsOf(loop);
  return (
    present.find((name) => name === chosen) ?? present.find((name) => name === atGate) ?? present[0] ?? atGate
  );
}

function diffTone(line: string): Tone {
  if (/^(diff --git|\+\+\+ |--- )/.test(line)) return 'strong';
  return ({ '+': 'good', '-': 'danger', '@': 'focus' } as const)[line[0] ?? ''] ?? 'text';
}

/** Long lines are wrapped and never cut: a reviewer approves only what could be read. */
const documentRows = memoLast((name: Document, text: string, width: number): Rows =>
  textRows(
    linesOf(text.trimEnd()).flatMap((line) =>
      paragraph(line, width, name === 'diff' ? diffTone(line) : /^#+ /.test(line) ? 'strong' : 'text'),
    ),
  ),
);

const STATE_TONES: Record<Loop['state'], Tone> = {
  running: 'focus',
  review: 'warning',
  failed: 'danger',
  done: 'good',
  aborted: 'muted',
};

function gatesLine({ gate }: Loop): Line {
  return GATES.slice(0, -1).map((each, index) => {
    const passed = index < GATES.indexOf(gate);
    return {
      text: `${passed ? '✓' : each === gate ? '●' : '·'} ${GATE_NAMES[each]} `,
      tone: passed ? 'good' : each === gate ? 'strong' : 'muted',
    };
  });
}

function summaryLines(loop: Loop, width: number): Line[] {
  return [
    gatesLine(loop),
    ...paragraph(`It ${standingOf(loop)}`, width, STATE_TONES[loop.state]),
    ...loop.findings.flatMap((finding) =>
      paragraph(findingText(finding), width, isBlocking(finding) ? 'danger' : 'warning'),
    ),
    ...labelled('objective', loop.objective, width),
    ...labelled('executor', [loop.backend, loop.model].filter(Boolean).join(', '), width),
    ...labelled('used', usageText(loop.usage), width),
    ...labelled('sent back', loop.corrections > 0 ? count(loop.corrections, 'time') : null, width),
    ...labelled('branch', loop.branch, width),
    ...loop.adrs.flatMap(({ path, title }) => labelled('ADR', `${title} (${path})`, width)),
  ];
}

export function loopPanes({ board: { loops }, now, subjectIn, document, keyOf }: Look): {
  list: Pane;
  summary: Pane;
  text: Pane;
} {
  const idWidth = widest(
    loops.map(({ id }) => id),
    24,
  );
  const list: Pane = {
    id: 'loops',
    title: [`Loops · ${loops.length}`],
    rows: () =>
      listRows(loops, {
        id: ({ id }) => id,
        line: ({ id, gate, state, since, objective }) => [
          cell(id, idWidth),
          cell(GATE_NAMES[gate], 5),
          cell(state, 7, STATE_TONES[state]),
          cell(age(now, since), 5, 'muted'),
          muted(objective),
        ],
        subject: (loop) => ({
          loop: loop.id,
          detail: { title: loop.id, lines: (width) => summaryLines(loop, width) },
        }),
      }),
    whenEmpty: 'No loops. Start one with popcorn loop start.',
    wants: Math.min(loops.length, 6),
  };
  const loop = loops.find(({ id }) => id === subjectIn(list).loop);
  const name = loop && shownDocument(loop, document);
  const subject = { loop: loop?.id };
  const turn = keyOf('document');
  return {
    list,
    summary: {
      id: `loop ${loop?.id ?? ''}`,
      title: [loop?.id ?? 'Loop'],
      rows: (width) => textRows(loop ? summaryLines(loop, width) : []),
      whenEmpty: '',
      subject,
    },
    text: {
      id: `document ${loop?.id ?? ''} ${name ?? ''}`,
      title: [name ?? 'Document'],
      status: loop && turn !== null ? [keycap(turn), muted(' next document')] : [],
      rows: (width) => (loop && name ? documentRows(name, loop.texts[name] ?? '', width) : textRows([])),
      whenEmpty: '',
      follows: name === 'log' || name === 'verification',
      subject,
    },
  };
}
