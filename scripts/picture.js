// Makes the README's picture: the demo, live, once a submission has its verdict. Needs Chromium.
import { execFileSync } from 'node:child_process';
import { join } from 'node:path';
import { chromium } from 'playwright-core';
import { POPCORN, SCRATCH } from '../bench/measure.js';
import { Watched } from '../bench/pty.js';

const root = join(import.meta.dirname, '..');
const size = { cols: 124, rows: 34 };

let output = '';
function record(text, deliver) {
  output += text;
  deliver(text);
}
const demo = new Watched([process.execPath, POPCORN, 'demo', '--theme', 'dark'], SCRATCH, record, size);
await demo.shows('The test is red');
await demo.shows('Every day loads');
await demo.shows('Read the fix');
const cast = [{ version: 2, width: size.cols, height: size.rows }, [0, 'o', output], [1, 'o', '']];
demo.pty.write('q');
await demo.exited;

const executablePath = execFileSync('sh', ['-c', 'command -v chromium'], { encoding: 'utf8' }).trim();
const browser = await chromium.launch({ executablePath, args: ['--disable-quic'] });
try {
  const page = await browser.newPage({
    offline: true,
    viewport: { width: 1400, height: 900 },
    deviceScaleFactor: 1.5,
  });
  await page.addStyleTag({ path: join(root, 'dist/player.css') });
  await page.addScriptTag({ path: join(root, 'dist/player.js') });
  await page.evaluate((data) => {
    const { AsciinemaPlayer, document } = globalThis;
    AsciinemaPlayer.create({ data }, document.body, { autoPlay: true, controls: false, fit: false });
  }, cast);
  await page.getByText('approve').first().waitFor();
  await page.locator('.ap-term').screenshot({ path: join(root, 'docs/console.png') });
} finally {
  await browser.close();
}
