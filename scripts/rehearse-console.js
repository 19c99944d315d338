// Runs the console on the given project, with streams in place of a terminal, and keeps the bytecode of what ran.
// Start it detached: a process that has a terminal would draw on it.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { PassThrough } from 'node:stream';
import v8 from 'node:v8';
import { Script } from 'node:vm';

// V8 takes bytecode only under the flags that it was saved with, and the console sets some once it runs.
v8.setFlagsFromString = () => undefined;

const [project, dist] = process.argv.slice(2);
const filename = 'main.bundle.js';
const source = readFileSync(join(dist, filename));
const script = new Script(source.toString(), { filename });
const bundle = await new Promise((provide) => script.runInThisContext()(provide, dist, `file://${dist}/`));
process.on('exit', () => {
  bundle.keepBytecode(bundle.bytecodePath(join(dist, filename), source), script.createCachedData());
});

await bundle.main(['--dir', project, 'status', '--json']);

const keyboard = Object.assign(new PassThrough(), { isTTY: true, setRawMode: () => keyboard });
Object.defineProperty(process, 'stdin', { value: keyboard });
Object.assign(process.stdout, { isTTY: true, columns: 120, rows: 40 });
keyboard.write('3k21\tjq');
await bundle.main(['--dir', project]);
