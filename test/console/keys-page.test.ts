import fs from 'node:fs';
import { expect, test } from 'vitest';
import { FEATURES } from '../../src/console/features/index.ts';
import { commandsOf } from '../../src/console/input/keymap.ts';
import { keyLabel } from '../../src/console/input/keys.ts';
import { groupBy } from '../../src/platform/lists.ts';
import { REPOSITORY } from '../support/project.ts';

const PAGE = `${REPOSITORY}/docs/keys.md`;

function table([group, commands]) {
  const rows = commands.map(({ id, keys, does, view }) => {
    const labels = keys.map((key) => `\`${keyLabel(key)}\``).join(' ');
    const where = view && view !== group.toLowerCase() ? `, in the ${view} view` : '';
    return `| ${labels} | ${does}${where} | \`${id}\` |`;
  });
  return [`\n## ${group}\n`, '| Keys | Does | Name |', '| --- | --- | --- |', ...rows].join('\n');
}

test("the manual's key tables are the console's own", async () => {
  const [introduction] = /^[^]*?-->/.exec(fs.readFileSync(PAGE, 'utf8'));
  const inReplayLast = commandsOf(FEATURES).toSorted(
    (a, b) => (a.needs === 'replay') - (b.needs === 'replay'),
  );
  const tables = [...groupBy(inReplayLast, ({ group }) => group)].map(table);
  await expect(`${[introduction, ...tables].join('\n')}\n`).toMatchFileSnapshot(PAGE);
});
