import { readFileSync } from 'node:fs';
import type { SourceMapPayload } from 'node:module';
import { attempt } from '../platform/errors.ts';

const PLACE_IN_BUNDLE = /([\w-]+\.bundle\.js):(\d+):(\d+)/g;

/** A stack trace with places in the source. Node's own mapping would read the maps at every start. */
export function withSourceLines(stack: string): string {
  const { SourceMap } = process.getBuiltinModule('node:module');
  const maps = new Map<string, InstanceType<typeof SourceMap> | undefined>();
  const readMap = (bundle: string): InstanceType<typeof SourceMap> =>
    new SourceMap(
      JSON.parse(readFileSync(`${import.meta.dirname}/${bundle}.map`, 'utf8')) as SourceMapPayload,
    );

  return stack.replace(PLACE_IN_BUNDLE, (place, bundle: string, line: string, column: string) => {
    if (!maps.has(bundle)) {
      maps.set(
        bundle,
        attempt(() => readMap(bundle)),
      );
    }
    const origin = maps.get(bundle)?.findOrigin(Number(line), Number(column));
    if (!origin || !('fileName' in origin)) return place;
    return `${origin.fileName.replace(/^(\.\.\/)+/, '')}:${origin.lineNumber}:${origin.columnNumber}`;
  });
}
