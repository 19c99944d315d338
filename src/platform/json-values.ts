// For JSON of other programs' making, where any field may be missing or of another type.

export function valueIn(json: unknown, name: string): unknown {
  return typeof json === 'object' && json !== null ? Reflect.get(json, name) : undefined;
}

export function textIn(json: unknown, name: string): string {
  const value = valueIn(json, name);
  return typeof value === 'string' ? value : '';
}

/** A whole number that is not negative. */
export function amountIn(json: unknown, name: string): number | null {
  const value = valueIn(json, name);
  return typeof value === 'number' && Number.isSafeInteger(value) && value >= 0 ? value : null;
}

export function itemsIn(json: unknown, name: string): unknown[] {
  const value = valueIn(json, name);
  return Array.isArray(value) ? value : [];
}
