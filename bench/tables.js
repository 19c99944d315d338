// A cell is a label, a figure or a verdict. The same cell of several runs is printed as one, with its spread.

const figure = (unit, digits) => (value) => ({ value, unit, digits });

export const ms = (value) => figure(' ms', value < 10 ? 1 : 0)(value);
export const times = figure('x', 2);
export const percent = figure('%', 2);
export const megabytes = figure(' MB', 0);
export const count = figure('', 0);
export const verdict = (target, isMet) => ({ target, isMet });

/** By heading: the rows of each run. */
const tables = new Map();

export function addTable(head, rows) {
  const heading = head.join(' | ');
  tables.set(heading, [...(tables.get(heading) ?? []), rows]);
}

function spreadOf(figures) {
  const sorted = figures.toSorted((a, b) => a.value - b.value);
  const [least, most] = [sorted[0], sorted.at(-1)].map(({ value, digits }) => value.toFixed(digits));
  return `${least === most ? least : `${least}–${most}`}${sorted[0].unit}`;
}

function verdictOf(verdicts) {
  const { target } = verdicts[0];
  const missed = verdicts.filter(({ isMet }) => !isMet).length;
  if (missed === 0) return `${target}: met`;
  return `${target}: **missed**${missed < verdicts.length ? ` in ${missed} of ${verdicts.length}` : ''}`;
}

function cellText(runs) {
  const [first] = runs;
  if (typeof first !== 'object') return [...new Set(runs)].join(' / ');
  return 'target' in first ? verdictOf(runs) : spreadOf(runs);
}

/** Prints, as Markdown, the tables added since the last call. */
export function printTables() {
  for (const [heading, runs] of tables) {
    const rows = runs[0].map((row, y) => row.map((_, x) => cellText(runs.map((rows) => rows[y][x]))));
    const lines = [heading, rows[0].map(() => '---').join(' | '), ...rows.map((row) => row.join(' | '))];
    console.log(`\n${lines.map((line) => `| ${line} |`).join('\n')}`);
  }
  tables.clear();
}
