import type { ReactElement } from 'react';
import type { Advice } from '../../../protocols/pairing/rules/advice.ts';
import { cell, Rows, Section, type Row } from '../../components/index.ts';
import { useUi } from '../../ui.ts';

const MAX_NAMED = 3;

function codeRow(gutter: string, text: string, isNamed: boolean): Row {
  const cells = [cell(`${gutter.padStart(4)} │`, 'muted')];
  return { cells, text: text.replaceAll('\t', '  '), tone: isNamed ? 'code' : 'muted' };
}

/** The lines of code that a piece of advice names, as they were then. */
export function NamedLines({ item }: { item: Advice }): ReactElement {
  const named = useUi()
    .board.code.excerpts(item)
    .flatMap(({ lines }) => lines.filter(({ isNamed }) => isNamed).slice(0, MAX_NAMED));
  return (
    <Rows rows={named.map(({ number, text }) => ({ ...codeRow(`${number}`, text, true), fit: 'line' }))} />
  );
}

/** The same with the lines around them. */
export function CodeAround({ item }: { item: Advice }): ReactElement[] {
  return useUi()
    .board.code.excerpts(item)
    .map(({ path, lines }, index) => (
      <Section key={index} title={`${path}, as it was`}>
        <Rows
          rows={lines.map(({ number, text, isNamed }) =>
            codeRow(`${isNamed ? '▸' : ''}${number}`, text, isNamed),
          )}
        />
      </Section>
    ));
}
