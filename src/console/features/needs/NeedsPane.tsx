import type { ReactElement } from 'react';
import { warningText } from '../../../files/reading/files.ts';
import { NEED_KINDS, type Need } from '../../../protocols/report.ts';
import { selectionIn } from '../../components/cursor.ts';
import { shareLines } from '../../components/lines.ts';
import { List } from '../../components/List.tsx';
import { Markdown } from '../../components/Markdown.tsx';
import { Pane, useRoom } from '../../components/Pane.tsx';
import { Hint } from '../../components/Parts.tsx';
import { cell, Row, shapeOf, type Cell, type Cells } from '../../components/Row.tsx';
import { Paragraph, Text } from '../../components/Text.tsx';
import { age, ago, widest } from '../../phrases.ts';
import type { Subject } from '../../subject.ts';
import { useUi, type Ui } from '../../ui.ts';
import { adviceSubject } from '../advice/AdvicePane.tsx';
import { remedySubject } from './index.ts';

/** A need, or a warning. */
interface Item {
  readonly id: string;
  readonly text: string;
  readonly need?: Need;
  readonly file?: string;
}

function signOf(need: Need | undefined): Cell {
  if (!need) return cell('!', 1, 'warning');
  if (need.kind === 'objection') return cell('■', 1, 'danger');
  const isUrgent = NEED_KINDS.indexOf(need.kind) <= NEED_KINDS.indexOf('stale');
  return isUrgent ? cell('◆', 1, 'danger') : cell('○', 1, 'warning');
}

function subjectOf({ need, text, file }: Item, { board, now }: Ui): Subject {
  if (!need) return { file, detail: { title: 'Warning', body: <Paragraph>{text}</Paragraph> } };
  const objection = need.kind === 'objection' && board.session?.advice.find(({ id }) => id === need.subject);
  const body = (
    <>
      {need.since !== null && <Text tone="muted">Began {ago(now, need.since)}</Text>}
      <Markdown text={text} />
    </>
  );
  const about = objection
    ? adviceSubject(objection)
    : { detail: { title: need.kind.replaceAll('_', ' '), body } };
  return { ...remedySubject(need, board), ...about };
}

/** An objection's own words are in the Advice pane, or in the banner. */
function textOf({ kind, subject, text, remedy }: Need): string {
  if (kind !== 'objection') return text;
  return remedy.action === 'nudge'
    ? `${subject} waits for ${remedy.agent}'s answer`
    : `${subject} waits for an answer`;
}

export function NeedsPane(): ReactElement {
  const ui = useUi();
  const { board, source, now, state } = ui;
  const { width, height } = useRoom();
  const folder = `${board.session?.folder ?? '\0'}/`;
  const items: Item[] = [
    ...board.needs.map((need) => ({ id: `${need.kind} ${need.subject}`, text: textOf(need), need })),
    ...board.warnings.map((each) => ({
      id: warningText(each),
      text: warningText(each).replace(folder, ''),
      file: each.file,
    })),
    ...source.warnings.map((text) => ({ id: text, text })),
  ];
  const ageOf = (need: Need | undefined): string =>
    typeof need?.since === 'number' ? age(now, need.since) : '';
  const ageWidth = widest(board.needs.slice(0, 100).map(ageOf), 6);
  const most = state.isZoomed ? height : Math.max(2, Math.floor(height / 2));
  const hasAges = board.needs.some((need) => ageOf(need) !== '');
  const cellsOf = ({ need }: Item): Cells => [signOf(need), hasAges && cell(ageOf(need), ageWidth, 'muted')];
  function remedyOf({ need }: Item): { key: string | null; word: string } {
    const command = ui.commands.find(({ id }) => id === need?.remedy.action);
    const word = (need && command?.remedy?.(need)) ?? command?.hint ?? command?.id ?? '';
    return { key: command ? ui.keyOf(command.id) : null, word: width >= 56 ? word : '' };
  }
  function linesWanted(item: Item): number {
    const { key, word } = remedyOf(item);
    return shapeOf(
      cellsOf(item),
      item.text,
      key === null ? width : width - ` ${key} ${word}`.trimEnd().length,
    ).lines;
  }
  // The most urgent is wrapped even where that pushes others out of view.
  const wanted = items.slice(0, most).map(linesWanted);
  const lines = shareLines(wanted, Math.max(most, wanted.length + Math.min(2, (wanted[0] ?? 1) - 1)));
  const isFocused = state.focus[state.view] === 'needs';
  return (
    <Pane
      title={board.needs.length > 0 ? `Needs you · ${board.needs.length}` : 'Needs you'}
      status={
        board.needs.length > 0 &&
        !isFocused &&
        ui.keyOf('remedy') !== null && <Hint keyLabel={ui.keyOf('remedy')} word="act on the first" />
      }
    >
      <List
        selection={selectionIn(ui, 'needs', items, ({ id }) => id)}
        height={most}
        linesOf={(_, index) => lines[index] ?? 1}
        subjectOf={(item) => subjectOf(item, ui)}
        whenEmpty={board.session?.isClosed ? 'This team is closed.' : 'Nothing needs you.'}
      >
        {(item, index) => {
          const { key, word } = remedyOf(item);
          const remedy = word === '' ? <Text tone="key">{key}</Text> : <Hint keyLabel={key} word={word} />;
          return (
            <Row
              cells={cellsOf(item)}
              text={item.text}
              tone={item.need ? undefined : 'muted'}
              lines={index < lines.length && lines[index] === wanted[index] ? Infinity : (lines[index] ?? 1)}
              isMarkdown={item.need !== undefined}
              aside={key !== null && remedy}
            />
          );
        }}
      </List>
    </Pane>
  );
}
