import { Box, type DOMElement } from 'ink';
import { useRef, useState, type ReactElement, type ReactNode, type RefObject } from 'react';
import { clamp } from '../../platform/lists.ts';
import type { Press } from '../input/keys.ts';
import { useCommands, useListener, useMouse } from '../input/listeners.ts';
import { useUi } from '../ui.ts';
import { boundsOf, isInside } from './bounds.ts';
import { useLack, useNote } from './Pane.tsx';

const WHEEL_STEPS: Partial<Record<string, number>> = { 'wheel-up': -3, 'wheel-down': 3 };

interface Scrolling {
  readonly move: (steps: number) => void;
  readonly page: () => number;
  readonly click?: (press: Press) => void;
}

/** The keys that move, and the mouse while it is over the viewport. */
export function useScrolling(viewport: RefObject<DOMElement | null>, { move, page, click }: Scrolling): void {
  useCommands({
    down: () => move(1),
    up: () => move(-1),
    'page-down': () => move(Math.max(1, page())),
    'page-up': () => move(-Math.max(1, page())),
    top: () => move(-Infinity),
    bottom: () => move(Infinity),
  });
  useMouse((press) => {
    if (!isInside(press, viewport.current)) return;
    const steps = WHEEL_STEPS[press.name];
    if (steps === undefined) click?.(press);
    else move(steps);
  });
}

/** Content of any height, to read and scroll. In a dialog, Space turns the page. */
export function Scroll({ children }: { children: ReactNode }): ReactElement {
  const viewport = useRef<DOMElement>(null);
  const content = useRef<DOMElement>(null);
  const [top, setTop] = useState(0);
  const page = (): number => boundsOf(viewport.current).height - 1;
  const lack = (): number => boundsOf(content.current).height - boundsOf(viewport.current).height;
  const move = (steps: number): void => setTop(clamp(Math.min(top, lack()) + steps, 0, lack()));
  useScrolling(viewport, { move, page });
  useListener({ keys: { space: () => move(page()) } }, useUi().state.dialogs.length > 0);
  useLack(lack);
  useNote(() => (lack() > top ? `${lack() - top} more` : ''));
  return (
    <Box ref={viewport} flexDirection="column" flexGrow={1} overflowY="hidden">
      {/* The two margins cancel out, so that scrolling does not change the height that it asks for. */}
      <Box ref={content} flexDirection="column" flexShrink={0} marginTop={-top} marginBottom={top}>
        {children}
      </Box>
    </Box>
  );
}
