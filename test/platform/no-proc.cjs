// Preloaded, it hides /proc from Node as macOS does. `ps` still works, being another program.
const fs = require('node:fs');

for (const name of ['readFileSync', 'readlinkSync', 'readdirSync', 'existsSync']) {
  const read = fs[name];
  fs[name] = (path, ...rest) => read(String(path).startsWith('/proc') ? '/no/such/folder' : path, ...rest);
}
