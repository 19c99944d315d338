import type { ReactElement } from 'react';
import { tokenText } from '../../../board/agent-text.ts';
import { spendingOf } from '../../../board/tokens.ts';
import { groupBy, sum } from '../../../platform/lists.ts';
import { isContextLow } from '../../../protocols/presence/context.ts';
import {
  cell,
  Dialog,
  Paragraph,
  Rows,
  Scroll,
  Section,
  type Cell,
  type Row,
} from '../../components/index.ts';
import { joined } from '../../phrases.ts';
import { useUi } from '../../ui.ts';

const tokenCell = (tokens: number | null): Cell =>
  cell((tokens === null ? '?' : tokenText(tokens)).padStart(6));
const total = (lines: readonly { tokens: number }[]): number => sum(lines.map(({ tokens }) => tokens));

export function Usage(): ReactElement {
  const { board } = useUi();
  const spending = spendingOf(board);
  const agents = board.agents.map(({ name, tokens, contextPercent, client, model }): Row => {
    const isLow = isContextLow(contextPercent, board.thresholds);
    const context = ` context ${(contextPercent === null ? '?' : `${contextPercent}%`).padStart(4)} `;
    const cells = [cell(name), tokenCell(tokens), cell(context, isLow ? 'warning' : undefined)];
    return { cells, text: joined([isLow && 'running low', client, model]), tone: 'muted' };
  });
  const tasks = [...groupBy(spending, ({ task }) => task)].map(([id, lines]): Row => {
    const shares = lines.map(({ agent, tokens }) => `${agent} ${tokenText(tokens)}`);
    const text = joined([board.session?.task(id)?.title, ...shares]);
    return {
      cells: [cell(id ?? 'no task'), tokenCell(total(lines)), cell(' ')],
      text,
      tone: 'muted',
      isMarkdown: true,
    };
  });
  return (
    <Dialog title="Tokens" status={spending.length > 0 && `${tokenText(total(spending))} in all`}>
      <Scroll>
        <Section title="By agent" isFirst>
          <Rows rows={agents} isTable />
        </Section>
        {tasks.length > 0 && (
          <Section title="By task">
            <Rows rows={tasks} isTable />
          </Section>
        )}
        <Section>
          <Paragraph tone="muted">
            All that each model has read and written, cached or not. A ? has no transcript that popcorn can
            read.
          </Paragraph>
        </Section>
      </Scroll>
    </Dialog>
  );
}
