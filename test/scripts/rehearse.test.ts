import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import { dirname } from 'node:path';
import { expect, test } from 'vitest';
import { POPCORN, Project } from '../support/project.ts';

test("V8 accepts the rehearsed console's bytecode, and so it is not replaced by the whole bundle's", () => {
  const dist = dirname(POPCORN);
  execFileSync(process.execPath, [POPCORN, '--help'], { env: new Project().env });
  const cache = fs.readdirSync(dist).find((name) => /^main\..*\.cache$/.test(name));
  expect(fs.statSync(`${dist}/${cache}`).size).toBeLessThan(2 * fs.statSync(`${dist}/main.bundle.js`).size);
});
