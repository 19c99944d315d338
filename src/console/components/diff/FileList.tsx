import { Box } from 'ink';
import { memo, type ReactElement } from 'react';
import { Text } from '../Text.tsx';
import { FileSize } from './Row.tsx';
import type { DiffFile } from './rows.ts';

interface Props {
  files: readonly DiffFile[];
  current: number;
  width: number;
  height: number;
}

export const FileList = memo(function FileList({ files, current, width, height }: Props): ReactElement {
  const first = Math.max(0, Math.min(current - Math.floor(height / 2), files.length - height));
  return (
    <Box flexDirection="column" width={width} flexShrink={0} paddingRight={2}>
      {files.slice(first, first + height).map((file, index) => (
        <Box key={first + index}>
          <Box width={2} flexShrink={0}>
            <Text tone="focus">{first + index === current ? '▸' : ' '}</Text>
          </Box>
          <Box flexGrow={1}>
            <Text tone={first + index === current ? 'strong' : undefined} wrap="truncate-start">
              {file.path}
            </Text>
          </Box>
          <Box flexShrink={0}>
            <FileSize file={file} />
          </Box>
        </Box>
      ))}
    </Box>
  );
});
