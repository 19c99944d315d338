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
import { Fact } from '../../components/Row.tsx';
import { Paragraph, Text } from '../../components/Text.tsx';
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

function Gates({ reached }: { readonly reached: Gate }): ReactElement {
  return (
    <Text>
      {GATES.filter((gate) => gate !== 'done').map((gate) => {
        const { mark, tone } = markOf(gate, reached);
        return <Text key={gate} tone={tone}>{`${mark} ${GATE_NAMES[gate]}  `}</Text>;
      })}
    </Text>
  );
}

export function Findings({ findings }: { readonly findings: readonly Finding[] }): ReactElement[] {
  const blockersFirst = findings.toSorted((a, b) => Number(isBlocking(b)) - Number(isBlocking(a)));
  return blockersFirst.map((finding, index) => (
    <Paragraph key={index} tone={isBlocking(finding) ? 'danger' : 'warning'}>
      {findingText(finding)}
    </Paragraph>
  ));
}

/** Where the loop is, and what stands in its way. */
export function Progress({ loop }: { readonly loop: Loop }): ReactElement {
  return (
    <>
      <Gates reached={loop.gate} />
      <Paragraph tone={STATE_TONES[loop.state]}>It {loopStatus(loop)}</Paragraph>
      <Findings findings={loop.findings} />
    </>
  );
}

export function Summary({ loop }: { readonly loop: Loop }): ReactElement {
  const { corrections, history } = loop;
  const rejection = history.findLast(({ type }) => type === 'reject');
  return (
    <>
      <Progress loop={loop} />
      <Fact label="sent back">{corrections > 0 && count(corrections, 'time')}</Fact>
      <Fact label="you said">{corrections > 0 && rejection?.feedback}</Fact>
      <Fact label="objective" isMarkdown>
        {loop.objective}
      </Fact>
      <Fact label="executor">{[loop.backend, loop.model].filter(Boolean).join(', ')}</Fact>
      <Fact label="used">{usageText(loop.usage)}</Fact>
      <Fact label="branch">{loop.branch}</Fact>
      <Fact label="merges to">{loop.mainBranch}</Fact>
      <Fact label="ADRs">{loop.adrs.map(({ title }) => title).join('\n')}</Fact>
    </>
  );
}

/** Enter shows the whole summary, from any of the view's panes. */
export function subjectOf(loop: Loop): Subject {
  return { loop: loop.id, detail: { title: loop.id, body: <Summary loop={loop} /> } };
}
