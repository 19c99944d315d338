import { pathToFileURL } from 'node:url';
import { chromium } from 'playwright-core';
import { expect, onTestFinished, test } from 'vitest';
import { findProgram, Project } from '../support/project.ts';
import { writeRecording } from '../support/recording.ts';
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

test('the page plays in Chromium with no network, jumps to a key moment, and keeps text as text', async () => {
  const project = writeRecording(new Project());
  project.ok('export', 'session.jsonl', '-o', 'out.html');
  const browser = await chromium.launch({
    executablePath: findProgram('chromium'),
    args: ['--disable-quic'],
  });
  onTestFinished(() => browser.close());
  const page = await browser.newPage({ offline: true });
  const [requests, errors] = [[], []];
  page
    .on('request', (request) => requests.push(request.url()))
    .on('pageerror', (error) => errors.push(error));
  const url = pathToFileURL(project.path('out.html')).href;
  await page.goto(url);

  const screen = async () => (await page.locator('#player').innerText()).replace(/\s+/g, ' ');
  await expect.poll(screen).toContain('Nothing needs you');
  await page.locator('nav button.stall').first().click();
  await expect.poll(screen).toMatch(/ferry.*1 blocking.*Driver · ada.*idle 5m/);
  expect(await page.locator('nav button.objection').innerText()).toContain('</script><img src=x');
  expect([await page.title(), await page.locator('img').count(), errors]).toEqual(['ferry', 0, []]);
  expect(requests.filter((each) => each !== url && !/^(data|blob):/.test(each))).toEqual([]);
});
