// esbuild plugins that make popcorn start and draw sooner. None changes a result.
import { readFileSync } from 'node:fs';
import { isBuiltin } from 'node:module';
import { join } from 'node:path';
import { EDITS } from './ink/edits.js';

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
          // `import * as fs` reads every name, and Node 24 warns whoever reads F_OK and its like.
          .filter((name) => /^(?!default$|[FRWX]_OK$)\w+$/.test(name))
          .map((name) => `const _${name} = /* @__PURE__ */ read('${name}'); export { _${name} as ${name} };`),
      ].join('\n'),
    }));
  },
};

/** Applies scripts/ink/edits.js. A bundle that holds Ink and has missed one of them does not build. */
export const editedInk = {
  name: 'edited-ink',
  setup(bundler) {
    const pending = new Set(Object.keys(EDITS));
    bundler.onLoad({ filter: /node_modules/ }, ({ path }) => {
      const name = path.split('node_modules/').at(-1);
      if (!Object.hasOwn(EDITS, name)) return undefined;
      pending.delete(name);
      try {
        return { contents: EDITS[name](readFileSync(path, 'utf8')) };
      } catch (error) {
        return { errors: [{ text: `The edit of ${name} no longer applies: ${error.message}` }] };
      }
    });
    bundler.onEnd(({ metafile }) => {
      const hasInk = Object.keys(metafile?.inputs ?? {}).some((path) => path.includes('node_modules/ink/'));
      const errors = [...pending].map((name) => ({
        text: `${name} is to be edited, and is not in the bundle.`,
      }));
      return hasInk ? { errors } : undefined;
    });
  },
};

/** string-width compiles patterns for every emoji as it loads, so it is loaded only when text needs it. */
export const lazyStringWidth = {
  name: 'lazy-string-width',
  setup(bundler) {
    const namespace = 'lazy-string-width';
    bundler.onResolve({ filter: /^string-width$/ }, ({ kind, resolveDir }) =>
      kind === 'import-statement' ? { path: resolveDir, namespace } : undefined,
    );
    bundler.onLoad({ filter: /./, namespace }, ({ path }) => ({
      resolveDir: path,
      contents: `import { simpleWidth } from ${JSON.stringify(join(import.meta.dirname, 'ink/simple-text.js'))};
        export default (text, options) =>
          (typeof text === 'string' ? simpleWidth(text, options) : null) ?? require('string-width').default(text, options);`,
    }));
  },
};

/** secretlint loads 900 KB of cryptography in order to open .p12 files, and we give it none. */
const secretlintForText = {
  name: 'secretlint-for-text',
  setup(bundler) {
    const namespace = 'secretlint-for-text';
    bundler.onResolve({ filter: /^\.\/index-/ }, ({ kind, importer, path }) =>
      kind === 'dynamic-import' && importer.includes('@secretlint/') ? { path, namespace } : undefined,
    );
    bundler.onLoad({ filter: /./, namespace }, () => ({ contents: '' }));
  },
};

export const plugins = [secretlintForText, builtinsWithoutImport, editedInk, lazyStringWidth];
