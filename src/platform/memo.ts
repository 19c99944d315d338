/** Remembers the result for each immutable value, for as long as that value lives. */
export function memoEach<Value extends object, Result>(
  compute: (value: Value) => Result,
): (value: Value) => Result {
  const results = new WeakMap<Value, Result>();
  return (value) => {
    const known = results.get(value);
    if (known !== undefined || results.has(value)) return known as Result;
    const result = compute(value);
    results.set(value, result);
    return result;
  };
}

/** Remembers the last result, and computes again only when an argument is a different value. */
export function memoLast<Args extends unknown[], Result>(
  compute: (...args: Args) => Result,
): (...args: Args) => Result {
  let last: { args: Args; result: Result } | undefined;
  return (...args) => {
    if (last?.args.length !== args.length || last.args.some((arg, index) => arg !== args[index])) {
      last = { args, result: compute(...args) };
    }
    return last.result;
  };
}
