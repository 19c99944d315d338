import fs from 'node:fs';
import { build } from 'esbuild';
import { expect, test } from 'vitest';
import { EDITS } from '../../scripts/ink/edits.js';
import { remembering } from '../../scripts/ink/remembering.js';
import { plugins } from '../../scripts/plugins.js';
import { markdownParser } from '../../src/console/components/Markdown.tsx';
import { replayDrawer } from '../../src/console/offscreen.ts';
import { loadTheme, paletteOf } from '../../src/console/terminal/theme.ts';
import { openRecording } from '../../src/recording/recording.ts';
import { Project, REPOSITORY } from '../support/project.ts';
import { writeRecording } from '../support/recording.ts';

/** The console as it is shipped. The one imported above has Ink as it is published. */
async function bundledConsole(outfile) {
  const contents = `export { replayDrawer } from './src/console/offscreen.ts';
    export { markdownParser } from './src/console/components/Markdown.tsx';
    export { openRecording } from './src/recording/recording.ts';`;
  await build({
    stdin: { contents, resolveDir: REPOSITORY },
    outfile,
    bundle: true,
    metafile: true,
    platform: 'node',
    format: 'esm',
    define: { 'process.env.NODE_ENV': '"production"' },
    alias: { 'jsonc-parser': 'jsonc-parser/lib/esm/main.js' },
    plugins,
  });
  return import(outfile);
}

test('frames are the same with the edits and without', async () => {
  const project = writeRecording(new Project());
  const awkward = '**渡し船** 👨‍👩‍👧 ❤️ `e\u0301te\u0301` crème – done… '.repeat(6);
  const path = project.path('session.jsonl');
  fs.writeFileSync(
    path,
    fs.readFileSync(path, 'utf8').replace(/is in the code|On it|to the vault/g, awkward),
  );
  const edited = await bundledConsole(project.path('edited.mjs'));
  await Promise.all([markdownParser.load(), edited.markdownParser.load()]);
  const appearance = { palette: paletteOf(loadTheme('dark'), 'true'), isAscii: false };

  for (const size of [
    { columns: 120, rows: 40 },
    { columns: 45, rows: 20 },
  ]) {
    const plain = replayDrawer(openRecording(path), [], size, appearance);
    const quick = edited.replayDrawer(edited.openRecording(path), [], size, appearance);
    for (const minute of [0, 2, 9, 10, 12, 2]) expect(quick(minute * 60_000)).toBe(plain(minute * 60_000));
    expect(quick(2 * 60_000)).toContain('渡し船');
  }
});

test.each(Object.keys(EDITS))('the edit of %s fails on a file that has changed', (name) => {
  expect(() => EDITS[name]('export default 1;')).toThrow(/does not/);
});

test('what is still asked for is remembered, and the rest is forgotten', () => {
  const remembered = remembering(1000);
  const computed = [];
  const ask = (text) => remembered(text, () => computed.push(text));
  for (let number = 0; number < 500; number += 1) ['kept', `line ${number}`].forEach(ask);
  ask('line 0');
  expect(computed.filter((text) => ['kept', 'line 0'].includes(text))).toEqual(['kept', 'line 0', 'line 0']);
});
