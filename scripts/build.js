import { build } from 'esbuild';
import { execFileSync } from 'node:child_process';
import { chmodSync, copyFileSync, cpSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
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

/** esbuild escapes all but regular expressions. One dash left in them makes V8 decode a bundle slowly, to twice its size. */
const asciiSource = {
  name: 'ascii-source',
  setup(bundler) {
    const escaped = (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`;
    bundler.onLoad({ filter: /\.ts$/ }, ({ path }) => ({
      contents: readFileSync(path, 'utf8').replace(/[^\0-\x7f]/g, escaped),
      loader: 'ts',
    }));
  },
};

/** The sandbox runtime finds programs with `which`, which a machine may lack, and waits only a second for it. */
const withoutWhich = {
  name: 'without-which',
  setup(bundler) {
    bundler.onLoad({ filter: /sandbox-runtime\/dist\/utils\/which\.js$/ }, () => ({
      resolveDir: root,
      contents: `import { findProgram } from './src/platform/programs.ts';
        export const whichSync = (name) => (name.startsWith('/') ? name : findProgram(name));`,
    }));
  },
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
    plugins: [...plugins, asciiSource],
  });
}

const command = join(dist, 'popcorn.cjs');
rmSync(dist, { recursive: true, force: true });
const results = await Promise.all([
  // CommonJS starts faster than the module loader.
  build({ ...shared, entryPoints: ['src/cli/entry.ts'], outfile: command, format: 'cjs' }),
  build({
    ...shared,
    entryPoints: ['src/cli/fence.ts'],
    outfile: join(dist, 'fence.cjs'),
    format: 'cjs',
    banner: { js: "const __url=require('node:url').pathToFileURL(__filename).href;" },
    plugins: [withoutWhich],
  }),
  ...['session', 'hook', 'main'].map(bundle),
]);
chmodSync(command, 0o755);
// This leaves each bundle's bytecode, since whoever runs them later may not be allowed to write here.
execFileSync(process.execPath, ['scripts/rehearse.js'], { cwd: root, env: { HOME: dist }, stdio: 'pipe' });

// On Linux these keep a fenced check from the machine's sockets, such as tmux's.
for (const processor of ['x64', 'arm64']) {
  const file = `vendor/seccomp/${processor}/apply-seccomp`;
  cpSync(join(root, 'node_modules/@anthropic-ai/sandbox-runtime', file), join(dist, file));
}

// The HTML export carries the player inside it.
const player = 'node_modules/asciinema-player/dist/bundle/asciinema-player';
copyFileSync(join(root, `${player}.min.js`), join(dist, 'player.js'));
copyFileSync(join(root, `${player}.css`), join(dist, 'player.css'));

const inputs = results.flatMap(({ metafile }) => Object.keys(metafile.inputs));
writeFileSync(
  join(dist, 'THIRD-PARTY-NOTICES.txt'),
  notices(root, [...inputs, player, 'node_modules/solid-js/']),
);
