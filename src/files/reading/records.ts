import type * as z from 'zod/mini';
import { memo } from '../../platform/memo.ts';
import { parseJson, type Problem } from '../../platform/validate.ts';
import type { Format } from './kind.ts';

/** A JSON-lines file. A line that does not fit the schema is a problem, and spoils no other. */
export interface RecordsDoc<Value> {
  readonly records: readonly Value[];
  readonly problems: readonly Problem[];
  readonly lines: number;
  /** The last line, while it has no line break. */
  readonly rest: string;
  /** `rest` as a record, if it already is a whole one. */
  readonly last: Value | null;
}

export function recordsFormat<Value>(schema: z.ZodMiniType<Value>): Format<RecordsDoc<Value>> {
  const empty = (): RecordsDoc<Value> => ({ records: [], problems: [], lines: 0, rest: '', last: null });
  return {
    read(previous, change) {
      const doc = change.op === 'write' ? empty() : (previous ?? empty());
      if (change.op === 'count' || change.op === 'splice' || change.text === '') return doc;
      const lines = (doc.rest + change.text).split('\n');
      const rest = lines.pop() ?? '';
      const records: Value[] = [];
      const problems: Problem[] = [];
      lines.forEach((line, index) => {
        if (line.trim() === '') return;
        const { value, problem } = parseJson(line, schema);
        if (problem) problems.push({ line: doc.lines + index + 1, message: problem.message });
        else records.push(value);
      });
      return {
        records: doc.records.concat(records),
        problems: doc.problems.concat(problems),
        lines: doc.lines + lines.length,
        rest,
        last: rest.trimEnd().endsWith('}') ? parseJson(rest, schema).value : null,
      };
    },
    problems(doc) {
      const isTorn = doc.last === null && doc.rest.trim() !== '';
      return [
        ...doc.problems,
        ...(isTorn ? [{ line: doc.lines + 1, message: 'ends in an unfinished line' }] : []),
      ];
    },
  };
}

const allRecords = memo(({ records, last }: RecordsDoc<unknown>) =>
  last === null ? records : [...records, last],
);
const NO_RECORDS: readonly never[] = [];

export function recordsOf<Value>(doc: RecordsDoc<Value> | null | undefined): readonly Value[] {
  return doc ? (allRecords(doc) as Value[]) : NO_RECORDS;
}
