// Runs hooks as its own children, as an agent client does, for a test that needs the client to live and die.
const { spawn } = require('node:child_process');
const { openSync } = require('node:fs');

process.on('message', ({ id, args, input, holds }) => {
  if (holds) openSync(holds, 'w');
  const child = spawn(process.execPath, args);
  const output = { stdout: '', stderr: '' };
  child.stdout.on('data', (text) => (output.stdout += text));
  child.stderr.on('data', (text) => (output.stderr += text));
  child.on('close', (exit) => process.send({ id, exit, ...output }));
  child.stdin.end(input);
});
