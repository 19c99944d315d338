// Loaded into every Node process of a test. popcorn then finds no /proc, and the clients still do.
const fs = require('node:fs');

if (process.argv[1]?.endsWith('popcorn.cjs')) {
  for (const name of ['readFileSync', 'readlinkSync', 'readdirSync', 'existsSync']) {
    const read = fs[name];
    fs[name] = (path, ...rest) => read(/^\/(proc|etc\/machine-id)/.test(path) ? '/no/such' : path, ...rest);
  }
}
