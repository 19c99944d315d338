import { basename } from 'node:path';
import { attempt, Refusal } from '../../../platform/errors.ts';
import { readText } from '../../../files/read.ts';
import { gitFileText } from '../../../platform/git.ts';
import { worktreeTop } from '../../../platform/repository.ts';
import { excerpt } from '../../../platform/words.ts';
import { filesIn } from '../../branch/content.ts';
import { readRecord, type LoopRecord } from '../record.ts';

const ADR_PATH =
  /(?:^|\/)(?:(?:adrs?|decisions|decision-records)\/[^/]+|adr[-_]?\d[^/]*)\.(?:md|rst|adoc|txt)$/i;
const NO_DECISION = /^(?:readme|index|(?:adr[-_])?template)\./i;
const MAX_ADRS = 200;

/** A decision record as committed when the loop began. Git has it even where a sparse checkout does not. */
function readAdr({ top, base }: Pick<LoopRecord, 'top' | 'base'>, path: string): Promise<string | null> {
  return gitFileText(top, base, path).catch(() => null);
}

/** The project's architecture decision records, as committed when the loop began. */
export async function findAdrs(record: LoopRecord): Promise<LoopRecord['adrs']> {
  const paths = (await filesIn(record, record.base))
    .filter((path) => ADR_PATH.test(path) && !NO_DECISION.test(basename(path)))
    .slice(0, MAX_ADRS);
  const adrs: LoopRecord['adrs'] = [];
  for (const path of paths) {
    const text = attempt(() => readText(record.worktree, path)) ?? (await readAdr(record, path));
    const heading = /^#+\s+(.+)/m.exec(text ?? '')?.[1];
    adrs.push({ path, title: excerpt(heading ?? basename(path)) });
  }
  return adrs;
}

export function findAdr({ adrs }: LoopRecord, name: string): LoopRecord['adrs'][number] {
  const exact = adrs.find(({ path }) => path === name);
  const fitting = adrs.filter(({ path, title }) =>
    `${path}\n${title}`.toLowerCase().includes(name.toLowerCase()),
  );
  const found = exact ?? (fitting.length === 1 ? fitting[0] : undefined);
  if (found) return found;
  if (adrs.length === 0) throw new Refusal('The project had no decision records when the loop began.');
  const choices = (fitting.length > 0 ? fitting : adrs)
    .slice(0, 20)
    .map(({ path, title }) => `\n  ${path}: ${title}`);
  throw new Refusal(`${excerpt(name, 80)} names no one decision record. Give one of:${choices.join('')}`);
}

export async function adrText(root: string, id: string, path: string): Promise<string> {
  const { top, base } = readRecord(root, id);
  const text = await readAdr({ top: worktreeTop(root) ?? top, base }, path);
  if (text === null) throw new Refusal(`Cannot read ${path} from the commit at which loop ${id} began.`);
  return text;
}
