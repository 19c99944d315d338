import { Box } from 'ink';
import type { ReactElement, ReactNode } from 'react';
import { isPresent, sum } from '../../platform/lists.ts';
import { InRoom, useRoom } from './Pane.tsx';
import { placeRows } from './rows/layout.ts';
import type { Row } from './rows/row.ts';
import { RowView } from './rows/RowView.tsx';
import { Text } from './Text.tsx';

type SomeRows = readonly (Row | false | null | undefined)[];

/** Rows to read, each of them whole. */
export function Rows({ rows, isTable }: { rows: SomeRows; isTable?: boolean }): ReactElement[] {
  const placed = placeRows(rows.filter(isPresent), { width: useRoom().width, height: Infinity, isTable });
  return placed.map((row, index) => <RowView key={index} {...row} />);
}

/** As much of the rows as fits in `most` lines, and the children in the room below them. */
export function Headed({
  rows,
  most,
  children,
}: {
  rows: SomeRows;
  most: number;
  children: ReactNode;
}): ReactElement {
  const { width, height } = useRoom();
  const placed = placeRows(rows.filter(isPresent).slice(0, most), { width, height: most });
  const lines = sum(placed.map((row) => row.lines));
  const gap = lines > 0 && height >= 12 && lines < most ? 1 : 0;
  const left = height - lines - gap;
  return (
    <>
      <Box flexDirection="column" flexShrink={0} height={lines} marginBottom={gap} overflowY="hidden">
        {placed.map((row, index) => (
          <RowView key={index} {...row} />
        ))}
      </Box>
      {left > 0 && (
        <InRoom width={width} height={left}>
          {children}
        </InRoom>
      )}
    </>
  );
}

/** A part of a detail, set apart from the one before it. */
export function Section({
  title,
  isFirst,
  children,
}: {
  title?: string;
  isFirst?: boolean;
  children: ReactNode;
}): ReactElement {
  return (
    <Box flexDirection="column" flexShrink={0} marginTop={isFirst ? 0 : 1}>
      {title !== undefined && (
        <Text tone="strong" wrap="truncate">
          {title}
        </Text>
      )}
      {children}
    </Box>
  );
}
