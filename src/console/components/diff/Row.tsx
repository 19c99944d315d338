import { Box } from 'ink';
import { memo, type ReactElement } from 'react';
import wrapAnsi from 'wrap-ansi';
import { widthOf } from '../../terminal/width.ts';
import { LateModule, useLate } from '../late.ts';
import { Text } from '../Text.tsx';
import type { DiffFile, DiffRow } from './rows.ts';
import { withMatches } from './search.ts';

export const syntaxColours = new LateModule(() => import('./syntax.ts'));

export interface Columns {
  readonly width: number;
  readonly digits: number;
}

/** A narrow pane has room for one line number. */
const BOTH_NUMBERS_FROM = 70;
const SIGNS: Partial<Record<DiffRow['kind'], string>> = { added: '+', removed: '-' };

function numbersOf({ oldLine, newLine }: Partial<DiffRow>, { width, digits }: Columns): string {
  const numbers = width >= BOTH_NUMBERS_FROM ? [oldLine, newLine] : [newLine ?? oldLine];
  return numbers.map((number) => String(number ?? '').padStart(digits)).join(' ');
}

/** The cursor, the numbers, and the sign with a space on either side. */
function gutterWidth(columns: Columns): number {
  return 1 + numbersOf({}, columns).length + 3;
}

/** How many lines of the screen Ink wraps the row into. */
export function heightOf(row: DiffRow, columns: Columns): number {
  const room = Math.max(1, columns.width - gutterWidth(columns));
  if (row.kind === 'file' || widthOf(row.text) <= room) return 1;
  return wrapAnsi(row.text, room, { hard: true, trim: false }).split('\n').length;
}

export function FileSize({ file: { added, removed } }: { file: DiffFile }): ReactElement {
  return (
    <Text>
      {added > 0 && <Text tone="added">{` +${added}`}</Text>}
      {removed > 0 && <Text tone="removed">{` -${removed}`}</Text>}
    </Text>
  );
}

export function FileTitle({ file }: { file: DiffFile }): ReactElement {
  return (
    <Text wrap="truncate-middle">
      <Text tone="strong">{file.path}</Text>
      <FileSize file={file} />
      {file.note !== '' && <Text tone="muted">{` ${file.note}`}</Text>}
    </Text>
  );
}

interface Props extends Columns {
  row: DiffRow;
  isSelected: boolean;
  pattern: RegExp | null;
}

export const Row = memo(function Row({ row, isSelected, pattern, ...columns }: Props): ReactElement {
  const syntax = useLate(syntaxColours);
  const cursor = isSelected ? '▸' : ' ';
  if (row.kind === 'file' && row.file) {
    return (
      <Box flexShrink={0}>
        <Box flexShrink={0}>
          <Text tone={isSelected ? 'selection' : 'focus'}>{`${cursor}── `}</Text>
        </Box>
        <FileTitle file={row.file} />
      </Box>
    );
  }
  const height = heightOf(row, columns);
  const blank = numbersOf({}, columns);
  const numbers = row.kind === 'hunk' ? '…'.padStart(blank.length) : numbersOf(row, columns);
  const sign = SIGNS[row.kind];
  const signTone = row.kind === 'added' || row.kind === 'removed' ? row.kind : 'border';
  const plain = [{ text: row.text, tone: row.kind === 'note' ? ('muted' as const) : undefined }];
  // What was removed is one colour, so that the code as it is now stands out.
  const tokens = row.hunk && row.kind !== 'removed' && syntax ? syntax.tokensOf(row) : plain;
  return (
    <Box flexShrink={0}>
      <Box width={gutterWidth(columns)} flexShrink={0} columnGap={1}>
        <Text tone={isSelected ? 'selection' : sign ? signTone : 'muted'}>{cursor + numbers}</Text>
        <Text tone={signTone}>{Array.from({ length: height }, () => sign ?? '│').join('\n')}</Text>
      </Box>
      <Text tone={row.kind === 'removed' ? 'removed' : undefined}>
        {withMatches(tokens, pattern).map(({ text, tone }, index) => (
          <Text key={index} tone={tone}>
            {text}
          </Text>
        ))}
      </Text>
    </Box>
  );
});
