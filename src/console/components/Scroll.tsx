import { Box, type DOMElement } from 'ink';
import { useRef, useState, type ReactElement, type ReactNode } from 'react';
import { clamp } from '../../platform/lists.ts';
import { useCommands, useListener, useMouse } from '../input/listeners.ts';
import { boundsOf, isInside } from './bounds.ts';
import { WHEEL_STEPS } from './List.tsx';
import { useLack, useNote } from './Pane.tsx';

/** Content of any height, to read and scroll. */
export function Scroll({
  children,
  pagesBySpace = false,
}: {
  readonly children: ReactNode;
  readonly pagesBySpace?: boolean;
}): ReactElement {
  const viewport = useRef<DOMElement>(null);
  const content = useRef<DOMElement>(null);
  const [top, setTop] = useState(0);
  const page = (): number => Math.max(1, boundsOf(viewport.current).height - 1);
  const hidden = (): number =>
    Math.max(0, boundsOf(content.current).height - boundsOf(viewport.current).height);
  const scroll = (step: number): void => setTop(clamp(Math.min(top, hidden()) + step, 0, hidden()));
  useCommands({
    down: () => scroll(1),
    up: () => scroll(-1),
    'page-down': () => scroll(page()),
    'page-up': () => scroll(-page()),
    top: () => scroll(-Infinity),
    bottom: () => scroll(Infinity),
  });
  useListener({ keys: { space: () => scroll(page()) } }, pagesBySpace);
  useMouse((press) => isInside(press, viewport.current) && scroll(WHEEL_STEPS[press.name] ?? 0));
  useLack(() => boundsOf(content.current).height - boundsOf(viewport.current).height);
  useNote(() => (hidden() > top ? `${hidden() - top} more` : ''));
  return (
    <Box ref={viewport} flexDirection="column" flexGrow={1} overflowY="hidden">
      {/* The two margins cancel out, so that scrolling does not change the height that it asks for. */}
      <Box ref={content} flexDirection="column" flexShrink={0} marginTop={-top} marginBottom={top}>
        {children}
      </Box>
    </Box>
  );
}
