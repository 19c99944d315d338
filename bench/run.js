// npm run bench [-- [--runs N] PART...]. Needs Linux, lnav and tail. docs/performance.md explains each figure.
import { cpus } from 'node:os';
import { parseArgs } from 'node:util';
import { code, statusLine } from './code.js';
import { commands } from './commands.js';
import { frames, idle, load, peers } from './console.js';
import { growth } from './growth.js';
import { monitor } from './monitor.js';
import { replay } from './replay.js';
import { printTables } from './tables.js';

/** These take about five minutes. The others run only when they are named. */
const TARGETS = { commands, peers, line: statusLine };
const PARTS = { ...TARGETS, idle, load, replay, code, monitor, growth, frames };

const { values, positionals } = parseArgs({
  options: { runs: { type: 'string', default: '2' } },
  allowPositionals: true,
});
const runs = Number(values.runs);
if (!Number.isInteger(runs) || runs < 1) throw new Error('--runs takes a whole number, from 1 up.');
const chosen = positionals.length > 0 ? positionals : Object.keys(TARGETS);
const unknown = chosen.find((name) => !Object.hasOwn(PARTS, name));
if (unknown) throw new Error(`${unknown} is not one of: ${Object.keys(PARTS).join(', ')}`);

console.log(`Node ${process.version}, ${cpus().length} cores, ${cpus()[0].model}; runs: ${runs}`);
for (const name of chosen) {
  for (let run = 0; run < runs; run += 1) await PARTS[name]();
  printTables();
}
