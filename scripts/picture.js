// Makes the README's picture: the demo recording's first stall, as its exported page shows it. Needs Chromium.
import { execFileSync } from 'node:child_process';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { chromium } from 'playwright-core';

const root = join(import.meta.dirname, '..');
const folder = mkdtempSync(join(tmpdir(), 'popcorn-picture-'));
const html = join(folder, 'demo.html');
const command = ['dist/popcorn.cjs', 'export', 'recordings/demo.jsonl', '-o', html, '--size', '116x27'];
execFileSync(process.execPath, command, { cwd: root });

const executablePath = execFileSync('sh', ['-c', 'command -v chromium'], { encoding: 'utf8' }).trim();
const browser = await chromium.launch({ executablePath, args: ['--disable-quic'] });
try {
  const page = await browser.newPage({ offline: true, viewport: { width: 1700, height: 1000 } });
  await page.goto(pathToFileURL(html).href);
  await page.locator('nav button.stall').first().click();
  await page.locator('#player').getByText('idle').first().waitFor();
  await page.locator('#player .ap-term').screenshot({ path: join(root, 'docs/console.png') });
} finally {
  await browser.close();
  rmSync(folder, { recursive: true });
}
