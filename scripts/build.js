import { build } from 'esbuild';
import { execFileSync } from 'node:child_process';
import { chmodSync, copyFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { notices } from './notices.js';
import { lazyStringWidth, withoutDevtools, yogaWithoutFetch } from './plugins.js';

const root = join(import.meta.dirname, '..');
const dist = join(root, 'dist');

/** Every other command lives in the second bundle. */
const mainStaysApart = {
  name: 'main-stays-apart',
  setup(bundler) {
    bundler.onResolve({ filter: /^\.\/main\.ts$/ }, () => ({ path: './main.mjs', external: true }));
  },
};

const shared = {
  absWorkingDir: root,
  bundle: true,
  platform: 'node',
  target: 'node20.19',
  minify: true,
  metafile: true,
  legalComments: 'none',
  // Development React keeps every frame's performance entries, and runs out of memory.
  define: { 'process.env.NODE_ENV': '"production"' },
  logLevel: 'warning',
};

rmSync(dist, { recursive: true, force: true });
const results = await Promise.all([
  // Agents call `session` and `hook` constantly, and CommonJS starts faster than the module loader.
  build({
    ...shared,
    entryPoints: { popcorn: 'src/cli/entry.ts', 'agent-commands': 'src/cli/agent-commands.ts' },
    outdir: dist,
    outExtension: { '.js': '.cjs' },
    format: 'cjs',
    plugins: [mainStaysApart],
    define: { ...shared.define, 'import.meta.dirname': '__dirname' },
  }),
  // Ink needs top-level await. Splitting keeps each command from loading the others.
  build({
    ...shared,
    entryPoints: { main: 'src/cli/main.ts' },
    outdir: dist,
    outExtension: { '.js': '.mjs' },
    format: 'esm',
    splitting: true,
    plugins: [withoutDevtools, yogaWithoutFetch, lazyStringWidth],
    banner: {
      js: "import{createRequire as __require_}from'node:module';const require=__require_(import.meta.url);",
    },
  }),
]);
chmodSync(join(dist, 'popcorn.cjs'), 0o755);
// The first run keeps the bytecode, and whoever runs it later may not be allowed to write here.
execFileSync(process.execPath, [join(dist, 'popcorn.cjs'), 'session', 'help']);

// The HTML export carries the player inside it.
const player = 'node_modules/asciinema-player/dist/bundle/asciinema-player';
copyFileSync(join(root, `${player}.min.js`), join(dist, 'player.js'));
copyFileSync(join(root, `${player}.css`), join(dist, 'player.css'));

const inputs = results.flatMap(({ metafile }) => Object.keys(metafile.inputs));
writeFileSync(
  join(dist, 'THIRD-PARTY-NOTICES.txt'),
  notices(root, [...inputs, player, 'node_modules/solid-js/']),
);
