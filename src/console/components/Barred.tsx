import { Box } from 'ink';
import type { ReactElement, ReactNode } from 'react';
import { useTone } from './Text.tsx';

/** A bar down the left of a quotation or a piece of code. */
export function Barred({ children }: { children: ReactNode }): ReactElement {
  const border = useTone('border');
  return (
    <Box
      flexDirection="column"
      paddingLeft={1}
      borderStyle="single"
      borderTop={false}
      borderRight={false}
      borderBottom={false}
      borderColor={border?.color}
      borderDimColor={border?.dimColor}
    >
      {children}
    </Box>
  );
}
