import { lapseOf } from '../../actions/reserve.ts';
import type { Board } from '../../board/board.ts';
import type { Hold } from '../../protocols/report.ts';
import { compareText } from '../../platform/lists.ts';
import { duration } from '../../platform/time.ts';
import { cell, danger, muted, warning, type Line } from '../terminal/line.ts';
import type { Look } from '../look.ts';
import { listRows, type Detail, type Pane } from '../pane.ts';
import { ago, labelled, widest } from '../phrases.ts';

interface Branch {
  readonly path: string;
  readonly label: string;
  /** Null for a folder that is only on the way to holds. */
  readonly hold: Hold | null;
}

/** The holds as an indented tree. A folder gets a row where two or more holds part ways below it. */
function treeOf(holds: readonly Hold[]): Branch[] {
  const sortable = (scope: string): string => scope.replaceAll('/', '\0');
  const sorted = holds.toSorted(
    (a, b) => compareText(sortable(a.scope), sortable(b.scope)) || (a.since ?? 0) - (b.since ?? 0),
  );
  const forks = sorted.slice(1).flatMap(({ scope }, index) => {
    const [before, parts] = [sorted[index]?.scope.split('/') ?? [], scope.split('/')];
    const shared = parts.findIndex((part, depth) => part !== before[depth]);
    return shared > 0 ? [parts.slice(0, shared).join('/')] : [];
  });
  const folders = [...new Set(forks)].filter((path) => !sorted.some(({ scope }) => scope === path));
  const nodes = [
    ...folders.map((path) => ({ path, hold: null })),
    ...sorted.map((hold) => ({ path: hold.scope, hold })),
  ];
  let above: string[] = [];
  return nodes
    .sort((a, b) => compareText(sortable(a.path), sortable(b.path)))
    .map(({ path, hold }, index, all) => {
      above = above.filter((folder) => path.startsWith(`${folder}/`));
      const parent = above.at(-1);
      let next = index + 1;
      while (all[next]?.path.startsWith(`${path}/`)) next += 1;
      const twig = all[next]?.path.startsWith(`${parent ?? ''}/`) ? '├' : '╰';
      const label =
        parent === undefined
          ? path
          : `${'  '.repeat(above.length - 1)}${twig} ${path.slice(parent.length + 1)}`;
      above.push(path);
      return { path, label: hold ? label : `${label}/`, hold };
    });
}

function overlapsOf({ incursions }: Board, hold: Hold): Hold[] {
  return incursions.flatMap(({ held, invading }) =>
    held === hold ? [invading] : invading === hold ? [held] : [],
  );
}

function holdDetail(hold: Hold, board: Board, now: number): Detail {
  return {
    title: hold.scope,
    lines: (width) => [
      ...labelled(
        'held by',
        `${hold.agent}, as a ${hold.source.replace('_', ' ')}, since ${ago(now, hold.since)}`,
        width,
      ),
      ...labelled('task', hold.task, width),
      ...labelled(
        'expires',
        hold.expiresAt !== null && hold.expiresAt > now ? `in ${duration(hold.expiresAt - now)}` : null,
        width,
      ),
      ...labelled('stale', lapseOf(board, hold), width, 'warning'),
      ...overlapsOf(board, hold).flatMap(({ agent, scope }) =>
        labelled('overlaps', `${agent}'s ${scope}`, width, 'danger'),
      ),
    ],
  };
}

export function holdsPane({ board, now }: Look): Pane {
  const tree = treeOf(board.holds);
  const agentWidth = widest(
    board.holds.map(({ agent }) => agent),
    12,
  );
  const line = ({ label, hold }: Branch, width: number): Line => {
    if (!hold) return [muted(label)];
    const others = overlapsOf(board, hold).map(({ agent }) => agent);
    return [
      cell(
        label,
        widest(
          tree.map((branch) => branch.label),
          Math.floor(width * 0.4),
        ),
      ),
      cell(hold.agent, agentWidth),
      width >= 70 && cell(hold.source.replace('_', ' '), 11, 'muted'),
      width >= 70 &&
        cell(
          hold.expiresAt === null
            ? ''
            : hold.expiresAt > now
              ? `${duration(hold.expiresAt - now)} left`
              : 'expired',
          10,
          'muted',
        ),
      board.incursions.some(({ invading }) => invading === hold) && danger('INVADING '),
      lapseOf(board, hold) !== null && warning('STALE '),
      others.length > 0 && muted(`overlaps ${others.join(', ')}`),
    ];
  };
  return {
    id: 'holds',
    title: [`Holds · ${board.holds.length}`],
    rows: (width) =>
      listRows(tree, {
        id: ({ path, hold }) => `${path} ${hold?.agent ?? ''}`,
        line: (branch) => line(branch, width),
        subject: ({ hold }) =>
          hold ? { hold, agent: hold.agent, detail: holdDetail(hold, board, now) } : {},
      }),
    whenEmpty: 'Nobody holds anything. Agents take paths with popcorn agent reserve.',
  };
}
