import { parse } from 'jsonc-parser';
import { readText } from '../files/read.ts';
import { attempt } from '../platform/errors.ts';
import { valueIn } from '../platform/json-values.ts';

/** A setting such as `model.name`, from the first of these JSON files that has it. */
export function settingIn(
  paths: readonly string[],
  name: string,
): { path: string; value: unknown } | undefined {
  const jsonIn = (path: string): unknown => attempt((): unknown => parse(readText('/', path) ?? ''));
  return paths
    .map((path) => ({ path, value: name.split('.').reduce(valueIn, jsonIn(path)) }))
    .find(({ value }) => value !== undefined);
}

/** Where a setting has the value `off`, if that is the one that counts. */
export function switchIn(
  paths: readonly string[],
  name: string,
  off: boolean,
): { path: string; setting: string } | null {
  const found = settingIn(paths, name);
  return found?.value === off ? { path: found.path, setting: off ? name : `${name} to false` } : null;
}
