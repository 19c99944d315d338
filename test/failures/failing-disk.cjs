// Preloaded into a command. It counts the operations that change the disk, its own and git's, and fails one.
//
//   FAIL_AT    the number of the operation that fails
//   FAIL_MODE  once: that one alone, with an I/O error. full: it and every later one that needs room
//   FAIL_LOG   a file that gets a line for each operation
const { constants, ...real } = require('node:fs');

const fs = process.getBuiltinModule('node:fs');
const children = process.getBuiltinModule('node:child_process');
const { FAIL_AT, FAIL_MODE, FAIL_LOG } = process.env;
const log = real.openSync(FAIL_LOG, 'a');
let count = 0;
let isInsideCall = false;

function fails(what, needsRoom) {
  count += 1;
  real.writeSync(log, `${what.replaceAll('\n', ' ')}\n`);
  return count === Number(FAIL_AT) || (FAIL_MODE === 'full' && needsRoom && count > Number(FAIL_AT));
}

function failure(needsRoom) {
  const code = FAIL_MODE === 'full' && needsRoom ? 'ENOSPC' : 'EIO';
  return Object.assign(new Error(`${code}: injected`), { code });
}

function wrap(name, { needsRoom = true, applies = () => true, partly = () => {} } = {}) {
  fs[name] = (...args) => {
    // Node's own calls are built from one another, and count once.
    if (isInsideCall || !applies(...args)) return real[name](...args);
    isInsideCall = true;
    try {
      if (!fails(`${name} ${String(args[0])}`, needsRoom)) return real[name](...args);
      partly(...args);
      throw failure(needsRoom);
    } finally {
      isInsideCall = false;
    }
  };
}

const creates = (_, flags = 'r') =>
  typeof flags === 'number' ? flags & constants.O_CREAT : /[wa]/.test(flags);
const halfOf = (content) => Buffer.from(content).subarray(0, content.length / 2);
const writesHalf = (name) => (path, content, options) => real[name](path, halfOf(content), options);

for (const name of ['mkdtempSync', 'symlinkSync', 'linkSync', 'copyFileSync', 'cpSync']) wrap(name);
for (const name of ['renameSync', 'unlinkSync', 'rmdirSync', 'chmodSync', 'ftruncateSync']) {
  wrap(name, { needsRoom: false });
}
wrap('rmSync', { needsRoom: false, applies: (path) => real.lstatSync(path, { throwIfNoEntry: false }) });
wrap('mkdirSync', { applies: (path) => !real.existsSync(path) });
wrap('openSync', { applies: (path, flags) => creates(path, flags) && !real.existsSync(path) });
wrap('writeFileSync', { partly: writesHalf('writeFileSync') });
wrap('appendFileSync', { partly: writesHalf('appendFileSync') });
wrap('writeSync', { applies: (fd) => fd > 2 });

const GIT_WRITES =
  /(^| )(add|apply|branch -[dDfm]|checkout(-index)?|clean|commit(-tree)?|fetch|merge|push|read-tree|reset|restore|update-(index|ref)|worktree (add|remove|prune|repair)|write-tree)( |$)/;

for (const name of ['spawn', 'spawnSync', 'execFileSync']) {
  const start = children[name];
  children[name] = (program, args, ...rest) => {
    const verb = program === 'git' ? GIT_WRITES.exec(args.join(' '))?.[2] : undefined;
    if (verb === undefined || !fails(`git ${verb}`, true)) return start(program, args, ...rest);
    return start('sh', ['-c', 'echo "fatal: No space left on device" >&2; exit 128'], ...rest);
  };
}
