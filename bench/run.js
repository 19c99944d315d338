// npm run bench [-- PART...]. Needs Linux, lnav and tail. docs/performance.md explains each figure.
import { cpus } from 'node:os';
import { commands } from './commands.js';
import { frames, load, peers } from './console.js';
import { growth } from './growth.js';
import { replay } from './replay.js';

const PARTS = { commands, peers, load, replay, growth, frames };
/** A hundred thousand frames take over an hour, so that part runs only when it is named. */
const chosen = process.argv.length > 2 ? process.argv.slice(2) : Object.keys(PARTS).slice(0, -1);
const unknown = chosen.find((name) => !Object.hasOwn(PARTS, name));
if (unknown) throw new Error(`${unknown} is not one of: ${Object.keys(PARTS).join(', ')}`);

console.log(`Node ${process.version}, ${cpus().length} cores, ${cpus()[0].model}`);
for (const name of chosen) await PARTS[name]();
