import type * as z from 'zod/mini';
import { parseJson, type Parsed } from '../../platform/validate.ts';
import { textAfter } from './change.ts';
import type { Format } from './kind.ts';

// Formats for small files, which are read again whole on every change.

export const textFormat: Format<string> = {
  takesSplices: true,
  read: (previous, change) => textAfter(previous ?? '', change),
};

/** The end of a log that may grow without bound. */
export function textTailFormat(length: number): Format<string> {
  return { read: (previous, change) => textAfter(previous ?? '', change).slice(-length) };
}

export type JsonDoc<Value> = Parsed<Value> & { readonly text: string };

export function jsonFormat<Value>(schema: z.ZodMiniType<Value>): Format<JsonDoc<Value>> {
  return {
    takesSplices: true,
    read(previous, change) {
      const text = textAfter(previous?.text ?? '', change);
      return previous?.text === text ? previous : { text, ...parseJson(text, schema) };
    },
    problems: ({ problem }) => (problem ? [problem] : []),
  };
}
