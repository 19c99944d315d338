import { pathToFileURL } from 'node:url';
import { chromium } from 'playwright-core';
import { expect, onTestFinished, test } from 'vitest';
import { codeProject, FARE, numbered } from '../protocols/code/support.ts';
import { commitFile, pair, plannedPair } from '../support/pairing.ts';
import { findProgram, Project } from '../support/project.ts';
import { DEMO_RECORDING, writeRecording } from '../support/recording.ts';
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
  await expect.poll(screen).not.toContain('╭');
  await expect.poll(screen).toContain('1 blocking');
  expect(await pageWidth(page)).toBe(360);
});

/** Whether all of it lies in the window. */
const isInView = (locator) =>
  locator.evaluate((element) => {
    const { top, bottom } = element.getBoundingClientRect();
    return top >= 0 && bottom <= element.ownerDocument.defaultView.innerHeight;
  });

test('the player comes into view at the event, stays there when the phone is turned, and Back returns', async () => {
  const project = new Project();
  project.ok('export', DEMO_RECORDING, '-o', 'out.html');
  const { page, faults } = await openPage(project.path('out.html'));
  const player = page.locator('#player');
  const screen = async () => (await player.innerText()).replace(/\s+/g, ' ');

  await page.getByRole('link', { name: 'Replay' }).click();
  await expect.poll(() => isInView(page.locator('#player .ap-playback-button'))).toBe(true);
  for (const [kind, shown] of [
    ['submission', /submit parseRow/],
    ['objection', /1 blocking/],
    ['rotation', /Driver · expert/],
    ['approval', /approve Read the fix/],
  ]) {
    await page.locator(`#moments button.${kind}`).first().click();
    await expect.poll(screen).toMatch(shown);
    expect(await isInView(player)).toBe(true);
  }

  await page.setViewportSize({ width: 740, height: 360 });
  await expect.poll(() => page.locator('#player .ap-line').count()).toBe(18);
  await expect.poll(screen).toContain('1/2 done');
  expect(await isInView(player)).toBe(true);

  const time = page.locator('figcaption a[data-t]').last();
  await time.click();
  expect([await isInView(player), await isInView(time)]).toEqual([true, false]);
  await page.goBack();
  await expect.poll(() => isInView(time)).toBe(true);
  expect(faults).toEqual([]);
});

test('a failed verification, an open objection, an escalation and a flag are on the first screen', async () => {
  const project = plannedPair({ verify: 'echo a trip is free; exit 1' });
  commitFile(project, 'fare.txt', 'free\n');
  pair(project, 'ada', 'submit', 'Priced');
  pair(project, 'bo', 'advise', 'objection', 'Nobody pays `fare`');
  pair(project, 'bo', 'flag', 'Old tickets are void');
  pair(project, 'ada', 'escalate', 'Who sets the price?');
  project.ok('export', '-o', '../review.html');
  const { page, faults } = await openPage(project.path('../review.html'), 1200);

  for (const text of ['exited with 1', 'still blocks', 'Who sets the price?', 'Old tickets are void']) {
    expect(await isInView(page.getByText(text).first())).toBe(true);
  }
  expect(await page.locator('pre').first().innerText()).toContain('a trip is free');
  expect(await page.locator('main').innerText()).not.toContain('`');
  expect(faults).toEqual([]);
});

test('the whole diff lists its files and has both line numbers, and names what it cannot show', async () => {
  const project = codeProject();
  project.write('src/fare.ts', `// Fares\n${FARE}`).write('src/huge.txt', numbered(6000));
  project.write('src/logo.png', Buffer.from([137, 80, 0, 0, 1]));
  project.ok('export', '-o', '../review.html');
  const { page, faults } = await openPage(project.path('../review.html'));

  await page.getByRole('link', { name: 'in 3 files' }).click();
  await page.getByRole('link', { name: 'src/logo.png' }).click();
  const [fare, huge, logo] = await page.locator('details[id]').all();
  expect(await isInView(logo)).toBe(true);
  expect(await logo.innerText()).toMatch(/Not shown: it is not text/);
  expect(await fare.locator('.line').nth(1).locator('i').allInnerTexts()).toEqual(['1', '2']);
  expect(await huge.getAttribute('open')).toBe(null);
  await huge.locator('summary').click();
  expect(await huge.locator('p').innerText()).toMatch(/1,?000 more lines/);
  expect([await pageWidth(page), faults]).toEqual([360, []]);
});

test('a page with no code keeps the names of files, and every link leads somewhere', async () => {
  const project = reviewedProject();
  project.ok('export', '--no-code', '-o', '../review.html');
  const { page, faults } = await openPage(project.path('../review.html'));

  const text = await page.locator('main').innerText();
  expect(text).toMatch(/Its lines are left out[^]*src\/fare.ts \+2 −1/);
  expect(await page.locator('.line, #player').count()).toBe(0);
  for (const link of await page.locator('a').all()) {
    expect(await page.locator(await link.getAttribute('href')).count()).toBe(1);
  }
  expect(faults).toEqual([]);
});
