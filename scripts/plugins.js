// esbuild plugins that make popcorn start sooner. None changes a result.
import { readFileSync } from 'node:fs';
import { isBuiltin } from 'node:module';
import { join } from 'node:path';

/** V8's cached bytecode is for scripts, and a script cannot import. */
const builtinsWithoutImport = {
  name: 'builtins-without-import',
  setup(bundler) {
    bundler.onResolve({ filter: /^[a-z]/ }, ({ path, kind }) => {
      const namespace = kind === 'require-call' ? 'required-builtin' : 'imported-builtin';
      return isBuiltin(path)
        ? { path: path.replace(/^(node:)?/, 'node:'), namespace, sideEffects: false }
        : null;
    });
    const load = (path) => `globalThis.process.getBuiltinModule('${path}')`;
    bundler.onLoad({ filter: /./, namespace: 'required-builtin' }, ({ path }) => ({
      contents: `module.exports = ${load(path)};`,
    }));
    // Marked pure, so that only the names in use are ever read.
    bundler.onLoad({ filter: /./, namespace: 'imported-builtin' }, async ({ path }) => ({
      contents: [
        `const builtin = ${load(path)}, read = (name) => builtin[name]; export default builtin;`,
        ...Object.keys(await import(path))
          .filter((name) => /^(?!default$)\w+$/.test(name))
          .map((name) => `const _${name} = /* @__PURE__ */ read('${name}'); export { _${name} as ${name} };`),
      ].join('\n'),
    }));
  },
};

/** Ink loads its developer tools only when DEV=true, and they are not installed. */
const withoutDevtools = {
  name: 'without-devtools',
  setup(bundler) {
    bundler.onResolve({ filter: /^\.\/devtools\.js$/ }, () => ({ path: 'devtools', namespace: 'empty' }));
    bundler.onLoad({ filter: /./, namespace: 'empty' }, () => ({ contents: '' }));
  },
};

/** Where there is a `fetch`, Yoga uses it to decode its own WebAssembly, and that loads Node's whole HTTP client. */
const yogaWithoutFetch = {
  name: 'yoga-without-fetch',
  setup(bundler) {
    bundler.onLoad({ filter: /yoga-wasm-base64-esm\.js$/ }, ({ path }) => ({
      contents: `const fetch = undefined;\n${readFileSync(path, 'utf8')}`,
    }));
  },
};

/** string-width compiles patterns for every emoji as it loads, so it is loaded only when text needs it. */
const lazyStringWidth = {
  name: 'lazy-string-width',
  setup(bundler) {
    const namespace = 'lazy-string-width';
    const simpleText = join(import.meta.dirname, '../src/console/terminal/simple-text.ts');
    bundler.onResolve({ filter: /^string-width$/ }, ({ kind, resolveDir }) =>
      kind === 'import-statement' ? { path: resolveDir, namespace } : undefined,
    );
    bundler.onLoad({ filter: /./, namespace }, ({ path }) => ({
      resolveDir: path,
      contents: `import { isSimple } from ${JSON.stringify(simpleText)};
        export default (text, options) =>
          typeof text === 'string' && !options && isSimple(text) ? text.length : require('string-width').default(text, options);`,
    }));
  },
};

export const plugins = [builtinsWithoutImport, withoutDevtools, yogaWithoutFetch, lazyStringWidth];
