/**
 * Remembers a pure function's last result for each first argument, for as long as that argument lives, and
 * computes again when another argument is a different value. First arguments that are no objects share one place.
 */
export function memo<Args extends unknown[], Result>(
  compute: (...args: Args) => Result,
): (...args: Args) => Result {
  const results = new WeakMap<object, { args: Args; result: Result }>();
  return (...args) => {
    const key = typeof args[0] === 'object' && args[0] !== null ? args[0] : results;
    const known = results.get(key);
    if (known?.args.length === args.length && known.args.every((arg, index) => arg === args[index])) {
      return known.result;
    }
    const result = compute(...args);
    results.set(key, { args, result });
    return result;
  };
}
