import { measureElement, type DOMElement } from 'ink';
import type { Press } from '../input/keys.ts';

export interface Bounds {
  readonly left: number;
  readonly top: number;
  readonly width: number;
  readonly height: number;
}

/** Where Ink has put a box on the screen. */
export function boundsOf(box: DOMElement | null | undefined): Bounds {
  let left = 0;
  let top = 0;
  for (let node = box; node; node = node.parentNode) {
    left += node.yogaNode?.getComputedLeft() ?? 0;
    top += node.yogaNode?.getComputedTop() ?? 0;
  }
  return { left, top, ...(box ? measureElement(box) : { width: 0, height: 0 }) };
}

export function isInside({ at }: Press, box: DOMElement | null | undefined): boolean {
  const { left, top, width, height } = boundsOf(box);
  return at !== undefined && at.x >= left && at.x < left + width && at.y >= top && at.y < top + height;
}
