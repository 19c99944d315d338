import { accessSync, constants, readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { basename, dirname } from 'node:path';
import { Script } from 'node:vm';
import { attempt } from '../platform/errors.ts';

// Compiling a bundle takes longer than most of its commands do, and Node 20 has no compile cache of its own.
// So V8's bytecode is kept beside the bundle, one file for each version of V8. A build removes them all.

type Wrapper = (provide: (exports: unknown) => void, folder: string, url: string) => Promise<void>;

/** Compiles every function, and not only those that the first command happens to call. */
function compileWhole(source: string, filename: string): Script {
  const { setFlagsFromString } = process.getBuiltinModule('node:v8');
  setFlagsFromString('--no-lazy');
  try {
    return new Script(source, { filename });
  } finally {
    setFlagsFromString('--lazy');
  }
}

function compile(source: string, path: string): Script {
  const filename = basename(path);
  const cache = `${path}.${process.arch}-${process.versions.v8}.cache`;
  const cachedData = attempt(() => readFileSync(cache));
  const canKeep = (): boolean => attempt(() => (accessSync(dirname(cache), constants.W_OK), true)) === true;
  if (cachedData || !canKeep()) return new Script(source, { filename, cachedData });

  const script = compileWhole(source, filename);
  // V8 does not check that bytecode is whole, so it reaches the disk before it gets its name.
  const draft = `${cache}.${process.pid}`;
  attempt(() => {
    writeFileSync(draft, script.createCachedData(), { flush: true });
    renameSync(draft, cache);
  });
  attempt(() => rmSync(draft, { force: true }));
  return script;
}

/** The exports of a bundle beside this one. scripts/build.js makes it one function, which hands them over. */
export function loadCompiled(name: string): Promise<unknown> {
  const path = `${import.meta.dirname}/${name}.bundle.js`;
  const run = compile(readFileSync(path, 'utf8'), path).runInThisContext() as Wrapper;
  return new Promise(
    (resolve, reject) => void run(resolve, import.meta.dirname, `file://${path}`).catch(reject),
  );
}
