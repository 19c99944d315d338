import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';

function notice(folder) {
  const { name, version, license, author } = JSON.parse(readFileSync(join(folder, 'package.json'), 'utf8'));
  const texts = readdirSync(folder)
    .filter((file) => /^(licen[cs]e|notice|copying)/i.test(file))
    .map((file) => readFileSync(join(folder, file), 'utf8').trim());
  const credit = `By ${author?.name ?? author ?? 'its authors'}, under the ${license} licence. The package ships no licence file.`;
  return [`${name} ${version} (${license})`, ...(texts.length > 0 ? texts : [credit])].join('\n\n');
}

/** The licence of every package that has code among the bundle's `inputs`. */
export function notices(root, inputs) {
  const folders = new Set(
    inputs
      .map((path) => /^(?:node_modules\/.*)?node_modules\/(@[^/]+\/)?[^/]+/.exec(path)?.[0])
      .filter(Boolean),
  );
  const sections = [...folders].sort().map((folder) => notice(join(root, folder)));
  return `${['popcorn bundles the packages below.', ...sections].join(`\n\n${'-'.repeat(78)}\n\n`)}\n`;
}
