import type { ReactElement } from 'react';
import { count } from '../../../platform/words.ts';
import type { Loop } from '../../../protocols/loop/loops.ts';
import { loopStatus } from '../../../protocols/loop/report.ts';
import {
  findingText,
  GATE_NAMES,
  GATES,
  isBlocking,
  type Finding,
  type Gate,
} from '../../../protocols/loop/summary.ts';
import { usageText } from '../../../protocols/loop/wording.ts';
import { fact, Paragraph, quote, Rows, Text } from '../../components/index.ts';
import type { Subject } from '../../subject.ts';
import type { Tone } from '../../terminal/theme.ts';

export const STATE_TONES: Record<Loop['state'], Tone> = {
  running: 'focus',
  review: 'warning',
  failed: 'danger',
  done: 'good',
  aborted: 'muted',
};

function markOf(gate: Gate, reached: Gate): { mark: string; tone: Tone } {
  if (gate === reached) return { mark: '●', tone: 'strong' };
  const isPassed = GATES.indexOf(gate) < GATES.indexOf(reached);
  return isPassed ? { mark: '✓', tone: 'good' } : { mark: '·', tone: 'muted' };
}

function Gates({ reached }: { reached: Gate }): ReactElement {
  return (
    <Text>
      {GATES.filter((gate) => gate !== 'done').map((gate) => {
        const { mark, tone } = markOf(gate, reached);
        return <Text key={gate} tone={tone}>{`${mark} ${GATE_NAMES[gate]}  `}</Text>;
      })}
    </Text>
  );
}

export function Findings({ findings }: { findings: readonly Finding[] }): ReactElement[] {
  const blockersFirst = findings.toSorted((a, b) => Number(isBlocking(b)) - Number(isBlocking(a)));
  return blockersFirst.map((finding, index) => (
    <Paragraph key={index} tone={isBlocking(finding) ? 'danger' : 'warning'}>
      {findingText(finding)}
    </Paragraph>
  ));
}

/** Where the loop is, and what stands in its way. */
export function Progress({ loop }: { loop: Loop }): ReactElement {
  return (
    <>
      <Gates reached={loop.gate} />
      <Paragraph tone={STATE_TONES[loop.state]}>It {loopStatus(loop)}</Paragraph>
      <Findings findings={loop.findings} />
    </>
  );
}

export function Summary({ loop }: { loop: Loop }): ReactElement {
  const { corrections, history } = loop;
  const rejection = history.findLast(({ type }) => type === 'reject');
  const facts = [
    fact('sent back', corrections > 0 && count(corrections, 'time')),
    fact('you said', corrections > 0 && rejection?.feedback),
    quote('objective', loop.objective),
    fact('executor', [loop.backend, loop.model].filter(Boolean).join(', ')),
    fact('used', usageText(loop.usage)),
    fact('branch', loop.branch),
    fact('merges to', loop.mainBranch),
    fact('ADRs', loop.adrs.map(({ title }) => title).join('\n')),
  ];
  return (
    <>
      <Progress loop={loop} />
      <Rows rows={facts} />
    </>
  );
}

/** Enter shows the whole summary, from any of the view's panes. */
export function subjectOf(loop: Loop): Subject {
  return { loop: loop.id, detail: { title: loop.id, body: <Summary loop={loop} /> } };
}
