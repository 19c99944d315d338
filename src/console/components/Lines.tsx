import { Box, Text, Transform } from 'ink';
import { createContext, useContext, type ReactElement } from 'react';
import { fit, paint, type Line } from '../terminal/line.ts';
import { paletteOf, type Palette } from '../terminal/theme.ts';

export const PaletteContext = createContext<Palette>(paletteOf({}, 'none'));

/**
 * Lines of exactly `width` cells. Ink keeps every text that it has ever measured, so it is given a
 * constant placeholder to measure, and the real lines only as it writes them out.
 */
export function Lines({
  lines,
  width,
}: {
  readonly lines: readonly Line[];
  readonly width: number;
}): ReactElement | null {
  const palette = useContext(PaletteContext);
  if (lines.length === 0) return null;
  return (
    <Box width={width} height={lines.length} flexShrink={0}>
      <Transform transform={(_, index) => paint(fit(lines[index] ?? [], width), palette)}>
        <Text>{lines.map(() => '.').join('\n')}</Text>
      </Transform>
    </Box>
  );
}
