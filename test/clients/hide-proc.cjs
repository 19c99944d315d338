// Loaded into every Node process of a test. popcorn then finds no /proc, and the clients and tests still do.
const fs = require('node:fs');
const { syncBuiltinESMExports } = require('node:module');
const { join } = require('node:path');

const SOURCE = join(__dirname, '../../src/');
const isPopcorn = () => process.argv[1]?.endsWith('popcorn.cjs') || new Error().stack.includes(SOURCE);

for (const name of ['readFileSync', 'readlinkSync', 'readdirSync', 'existsSync']) {
  const read = fs[name];
  fs[name] = (path, ...rest) =>
    read(/^\/(proc|etc\/machine-id)/.test(path) && isPopcorn() ? '/no/such' : path, ...rest);
}
syncBuiltinESMExports();
