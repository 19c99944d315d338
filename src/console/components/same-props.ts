import { isValidElement } from 'react';

const DEEPEST = 8;

function isPlain(value: unknown): value is Record<string, unknown> {
  return (
    typeof value === 'object' && value !== null && (Array.isArray(value) || value.constructor === Object)
  );
}

function isSame(one: unknown, other: unknown, depth: number): boolean {
  if (one === other) return true;
  if (depth === DEEPEST || !isPlain(one) || !isPlain(other)) return false;
  if (isValidElement(one) && isValidElement(other)) {
    return one.type === other.type && one.key === other.key && isSame(one.props, other.props, depth + 1);
  }
  const names = Object.keys(one);
  return (
    names.length === Object.keys(other).length &&
    names.every((name) => isSame(one[name], other[name], depth + 1))
  );
}

/** For `memo`. Every board makes new cells and elements, and nearly all of them say what the last ones said. */
export function sameProps(before: object, after: object): boolean {
  return isSame(before, after, 0);
}
