import { basename } from 'node:path';
import { attempt } from '../../../platform/errors.ts';
import { readText } from '../../../files/read.ts';
import { excerpt } from '../../../platform/words.ts';
import { filesIn } from '../git/content.ts';
import type { LoopRecord } from '../record.ts';

const ADR_PATH =
  /(?:^|\/)(?:(?:adrs?|decisions|decision-records)\/[^/]+|adr[-_]?\d[^/]*)\.(?:md|rst|adoc|txt)$/i;
const NO_DECISION = /^(?:readme|index|(?:adr[-_])?template)\./i;
const MOST_ADRS = 200;

/** The project's architecture decision records, as committed when the loop began. */
export async function findAdrs(record: LoopRecord): Promise<LoopRecord['adrs']> {
  return (await filesIn(record, record.base))
    .filter((path) => ADR_PATH.test(path) && !NO_DECISION.test(basename(path)))
    .slice(0, MOST_ADRS)
    .map((path) => {
      const heading = /^#+ +(.+)/m.exec(attempt(() => readText(record.worktree, path)) ?? '')?.[1];
      return { path, title: excerpt(heading ?? basename(path)) };
    });
}
