import { build } from 'esbuild';
import { execFileSync } from 'node:child_process';
import { chmodSync, copyFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { notices } from './notices.js';
import { plugins } from './plugins.js';

const root = join(import.meta.dirname, '..');
const dist = join(root, 'dist');

const shared = {
  absWorkingDir: root,
  bundle: true,
  platform: 'node',
  target: 'node20.19',
  minify: true,
  metafile: true,
  legalComments: 'none',
  // Development React keeps every frame's performance entries, and runs out of memory.
  define: {
    'process.env.NODE_ENV': '"production"',
    'import.meta.dirname': '__dirname',
    'import.meta.url': '__url',
  },
  // Its default entry is UMD, whose requires a bundler cannot follow.
  alias: { 'jsonc-parser': 'jsonc-parser/lib/esm/main.js' },
  logLevel: 'warning',
};

/** A bundle as src/cli/compiled.ts runs it: one async function, because Ink needs top-level await. */
function bundle(name) {
  return build({
    ...shared,
    stdin: {
      contents: `import * as all from './src/cli/bundles/${name}.ts'; provide(all);`,
      resolveDir: root,
    },
    outfile: join(dist, `${name}.bundle.js`),
    format: 'esm',
    sourcemap: 'external',
    sourcesContent: false,
    banner: { js: "(async function(provide,__dirname,__url){'use strict';" },
    footer: { js: '})' },
    plugins,
  });
}

const command = join(dist, 'popcorn.cjs');
rmSync(dist, { recursive: true, force: true });
const results = await Promise.all([
  // CommonJS starts faster than the module loader.
  build({ ...shared, entryPoints: ['src/cli/entry.ts'], outfile: command, format: 'cjs' }),
  ...['session', 'hook', 'main'].map(bundle),
]);
chmodSync(command, 0o755);
// This leaves each bundle's bytecode, since whoever runs them later may not be allowed to write here.
execFileSync(process.execPath, ['scripts/rehearse.js'], { cwd: root, env: { HOME: dist }, stdio: 'pipe' });

// The HTML export carries the player inside it.
const player = 'node_modules/asciinema-player/dist/bundle/asciinema-player';
copyFileSync(join(root, `${player}.min.js`), join(dist, 'player.js'));
copyFileSync(join(root, `${player}.css`), join(dist, 'player.css'));

const inputs = results.flatMap(({ metafile }) => Object.keys(metafile.inputs));
writeFileSync(
  join(dist, 'THIRD-PARTY-NOTICES.txt'),
  notices(root, [...inputs, player, 'node_modules/solid-js/']),
);
