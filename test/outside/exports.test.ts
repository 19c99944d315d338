import { pathToFileURL } from 'node:url';
import { chromium } from 'playwright-core';
import { expect, onTestFinished, test } from 'vitest';
import { findProgram, Project } from '../support/project.ts';
import { writeRecording } from '../support/recording.ts';
import { KEY_LINE, LONG_EVIDENCE, reviewedProject } from '../support/reviewed.ts';
import { Terminal } from '../support/terminal.ts';

test('the real asciinema plays a cast to its last frame', async () => {
  const project = writeRecording(new Project());
  project.ok('export', 'session.jsonl', '-o', 'out.cast');
  const player = new Terminal(project, ['play', '--speed', '1000', 'out.cast'], {
    program: [findProgram('asciinema')],
    size: [120, 34],
  });
  expect(await player.exited).toBe(0);
  expect(player.screen).toMatch(/Driver · ada[^]*✓ OBJ-1-01 fixed/);
});

/** Opens an exported page by default at a phone's size, with no network. `faults` gathers errors, and whatever it tries to load. */
async function openPage(path, width = 360) {
  const browser = await chromium.launch({
    executablePath: findProgram('chromium'),
    args: ['--disable-quic'],
  });
  onTestFinished(() => browser.close());
  const page = await browser.newPage({ offline: true, viewport: { width, height: 740 } });
  const url = pathToFileURL(path).href;
  const faults = [];
  page.on('pageerror', (error) => faults.push(error));
  page.on('console', (message) => message.type() === 'error' && faults.push(message.text()));
  page.on('request', (request) => {
    if (request.url() !== url && !/^(data|blob):/.test(request.url())) faults.push(request.url());
  });
  await page.goto(url);
  return { page, faults };
}

const pageWidth = (page) => page.locator('html').evaluate((html) => html.scrollWidth);

test('the review of an unrecorded team fits a phone, and keeps code and words as text', async () => {
  const project = reviewedProject();
  project.ok('export', '--team', 'ferry', '-o', '../review.html');
  const { page, faults } = await openPage(project.path('../review.html'));

  await expect(page.locator('h2').first().innerText()).resolves.toBe('Result');
  const text = await page.locator('main').innerText();
  for (const part of [LONG_EVIDENCE, KEY_LINE, '[link](http://example.invalid)']) {
    expect(text).toContain(part);
  }
  expect(await page.locator('.named code').first().innerText()).toContain('return 25 + zone * 40;');
  await page.getByRole('link', { name: 'OBJ-1-03' }).first().click();
  const { y } = await page.getByRole('heading', { name: 'OBJ-1-03' }).boundingBox();
  expect(y).toBeGreaterThan(0);
  expect(y).toBeLessThan(740);
  for (const folded of await page.locator('details').all()) {
    await folded.evaluate((each) => (each.open = true));
  }
  expect(await pageWidth(page)).toBe(360);
  expect(await page.locator('img, script, a[href^=http]').count()).toBe(0);
  expect([await page.title(), faults]).toEqual(['ferry', []]);
});

test('a recording adds a player with one scrub bar and no key hints, which jumps to a key moment', async () => {
  const project = writeRecording(new Project());
  project.ok('export', 'session.jsonl', '-o', 'out.html');
  const { page, faults } = await openPage(project.path('out.html'), 1200);

  const screen = async () => (await page.locator('#player').innerText()).replace(/\s+/g, ' ');
  await expect.poll(screen).toContain('Nothing needs you');
  await page.locator('#moments button.stall').first().click();
  await expect.poll(screen).toMatch(/ferry.*1 blocking.*Driver · ada.*idle 5m/);
  expect(await screen()).not.toMatch(/help|quit|pause|━/);
  expect(await page.locator('#player .ap-bar').count()).toBe(1);
  expect(await page.locator('#moments button.objection').innerText()).toContain('</script><img src=x');
  expect([await page.title(), await page.locator('img').count(), faults]).toEqual(['ferry', 0, []]);

  await page.setViewportSize({ width: 360, height: 740 });
  await page.reload();
  await page.locator('#moments button.stall').first().click();
  await expect.poll(screen).toContain('1 blocking');
  expect(await screen()).not.toContain('╭');
  expect(await pageWidth(page)).toBe(360);
});
