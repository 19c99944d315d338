// Compares `popcorn status --json` with the expected.json of every sample session in a folder.
import { execFileSync } from 'node:child_process';
import { cpSync, existsSync, mkdtempSync, readdirSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';

const samples = resolve(process.argv[2]);
const popcorn = join(import.meta.dirname, '../dist/popcorn.cjs');
const isObject = (value) => value !== null && typeof value === 'object';

/** Objects may have more keys, and lists of objects match in any order. */
function matches(expected, actual) {
  if (!isObject(expected) || !isObject(actual)) return expected === actual;
  if (!Array.isArray(expected)) {
    return Object.entries(expected).every(([key, value]) => matches(value, actual[key]));
  }
  if (expected.length !== actual.length) return false;
  return expected.every((item, index) =>
    isObject(item) ? actual.some((other) => matches(item, other)) : item === actual[index],
  );
}

const names = readdirSync(samples).filter((name) => existsSync(join(samples, name, 'expected.json')));
const failures = names.filter((name) => {
  const project = mkdtempSync(join(tmpdir(), 'sample-'));
  cpSync(join(samples, name, 'popcorn-xp'), join(project, '.popcorn-xp'), { recursive: true });
  execFileSync('chmod', ['-R', 'u+w', project]);
  const output = execFileSync(process.execPath, [popcorn, 'status', '--json', '--dir', project], {
    env: { HOME: project },
  });
  rmSync(project, { recursive: true });
  const actual = JSON.parse(output);
  const wrong = Object.entries(JSON.parse(readFileSync(join(samples, name, 'expected.json'), 'utf8'))).filter(
    ([key, value]) => !matches(value, actual[key]),
  );
  for (const [key, value] of wrong) {
    console.log(`FAIL ${name}: ${key} is ${JSON.stringify(actual[key])}, expected ${JSON.stringify(value)}`);
  }
  return wrong.length > 0;
});
console.log(`samples: ${names.length - failures.length} passed, ${failures.length} failed`);
process.exitCode = failures.length > 0 || names.length === 0 ? 1 : 0;
