import type * as z from 'zod/mini';
import { parseJson, type Parsed } from '../validate.ts';
import type { TextChange } from './change.ts';
import type { Format } from './kind.ts';

// Formats for small files, which are read again whole on every change.

function textAfter(previous: string, change: TextChange): string {
  if (change.op === 'count') return previous;
  return change.op === 'append' ? previous + change.text : change.text;
}

export const textFormat: Format<string> = { read: (previous, change) => textAfter(previous ?? '', change) };

/** The end of a log that may grow without bound. */
export function textTailFormat(length: number): Format<string> {
  return { read: (previous, change) => textAfter(previous ?? '', change).slice(-length) };
}

export type JsonDoc<Value> = Parsed<Value> & { readonly text: string };

export function jsonFormat<Value>(schema: z.ZodMiniType<Value>): Format<JsonDoc<Value>> {
  return {
    read(previous, change) {
      const text = textAfter(previous?.text ?? '', change);
      return previous?.text === text ? previous : { text, ...parseJson(text, schema) };
    },
    problems: ({ problem }) => (problem ? [problem] : []),
  };
}
