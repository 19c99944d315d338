import { parse } from 'jsonc-parser';
import { readText } from '../files/read.ts';
import { attempt } from '../platform/errors.ts';
import { valueIn } from '../platform/json-values.ts';

/** Undefined for a file that is missing. Clients allow comments in their settings. */
export function jsonIn(path: string): unknown {
  return attempt((): unknown => parse(readText('/', path) ?? ''));
}

/** A setting such as `model.name`, from the first of these JSON files that has it. */
export function settingIn(
  paths: readonly string[],
  name: string,
): { path: string; value: unknown } | undefined {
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

/** The texts of a setting that is a list. */
export function listIn(paths: readonly string[], name: string): string[] {
  return [settingIn(paths, name)?.value ?? []].flat().map(String);
}
