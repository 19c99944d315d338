import { Box } from 'ink';
import type { ReactElement } from 'react';
import type { Palette } from '../terminal/theme.ts';
import type { Scene } from '../scene.ts';
import { Frame } from './Frame.tsx';
import { Lines, PaletteContext } from './Lines.tsx';

export function Console({
  scene,
  palette,
}: {
  readonly scene: Scene;
  readonly palette: Palette;
}): ReactElement {
  const { columns, rows, top, bands, sheet, bottom } = scene;
  return (
    <PaletteContext value={palette}>
      <Box flexDirection="column" width={columns} height={rows}>
        <Lines lines={top} width={columns} />
        <Box flexDirection="column" flexGrow={1} justifyContent="space-between">
          <Box flexDirection="column">
            {bands.map((band, row) => (
              <Box key={row} flexShrink={0}>
                {band.map((frame, column) => (
                  <Frame key={column} frame={frame} />
                ))}
              </Box>
            ))}
          </Box>
          {sheet && <Frame frame={sheet} />}
        </Box>
        <Lines lines={bottom} width={columns} />
      </Box>
    </PaletteContext>
  );
}
