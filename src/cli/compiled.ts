import { accessSync, constants, readFileSync } from 'node:fs';
import { basename, dirname } from 'node:path';
import { Script } from 'node:vm';
import { attempt } from '../platform/errors.ts';
import { bytecodePath, keepBytecode, readBytecode } from './bytecode.ts';

// Compiling a bundle takes longer than most of its commands do, and Node 20 has no compile cache of its own.
// So V8's bytecode is kept beside the bundle, one file for each version of V8. A build removes them all.

type Wrapper = (provide: (exports: unknown) => void, folder: string, url: string) => Promise<void>;

/** Compiles every function, and not only those that the first command happens to call. */
function compileWhole(source: string, filename: string): Script {
  const { setFlagsFromString } = process.getBuiltinModule('node:v8');
  setFlagsFromString('--no-lazy');
  try {
    // V8 would otherwise give back the script that it has just compiled lazily, on rejecting its bytecode.
    return new Script(source, { filename, columnOffset: 1 });
  } finally {
    setFlagsFromString('--lazy');
  }
}

function mayWriteIn(folder: string): boolean {
  return attempt(() => (accessSync(folder, constants.W_OK), true)) ?? false;
}

function compile(path: string): Script {
  const bytes = readFileSync(path);
  const source = bytes.toString();
  const filename = basename(path);
  const cache = bytecodePath(path, bytes);
  const cachedData = readBytecode(cache);
  const cached = cachedData && new Script(source, { filename, cachedData });
  if (cached && !cached.cachedDataRejected) return cached;
  if (!mayWriteIn(dirname(path))) return cached ?? new Script(source, { filename });
  const script = compileWhole(source, filename);
  keepBytecode(cache, script.createCachedData());
  return script;
}

/** The exports of a bundle beside this one. scripts/build.js makes it one function, which hands them over. */
export function loadCompiled(name: string): Promise<unknown> {
  const path = `${import.meta.dirname}/${name}.bundle.js`;
  const run = compile(path).runInThisContext() as Wrapper;
  return new Promise(
    (resolve, reject) => void run(resolve, import.meta.dirname, `file://${path}`).catch(reject),
  );
}
