import { compareText } from '../../../platform/lists.ts';
import { memo } from '../../../platform/memo.ts';
import type { Hold } from '../../../protocols/holds/hold.ts';

export interface Branch {
  readonly path: string;
  readonly label: string;
  /** Null for a folder that is only on the way to holds. */
  readonly hold: Hold | null;
}

/** The holds as an indented tree. A folder gets a row where two or more holds part ways below it. */
export const treeOf = memo((holds: readonly Hold[]): Branch[] => {
  const sortable = (scope: string): string => scope.replaceAll('/', '\0');
  const sorted = holds.toSorted(
    (a, b) => compareText(sortable(a.scope), sortable(b.scope)) || (a.since ?? 0) - (b.since ?? 0),
  );
  const forks = sorted.slice(1).flatMap(({ scope }, index) => {
    const before = sorted[index]?.scope.split('/') ?? [];
    const parts = scope.split('/');
    const shared = parts.findIndex((part, depth) => part !== before[depth]);
    return shared > 0 ? [parts.slice(0, shared).join('/')] : [];
  });
  const scopes = new Set(sorted.map(({ scope }) => scope));
  const folders = [...new Set(forks)].filter((path) => !scopes.has(path));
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
});
