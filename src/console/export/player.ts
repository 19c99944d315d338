import { readFileSync } from 'node:fs';
import { packagePath } from '../../platform/package.ts';
import { isoSeconds, stopwatch } from '../../platform/time.ts';
import { typed } from '../../recording/review/blocks.ts';
import { castLines, spacingOf, type CastRequest } from './cast.ts';
import { lineHtml } from './escape.ts';

function asset(name: string): string {
  return readFileSync(packagePath('dist', name), 'utf8');
}

// A seek shows the first frame. The player's own poster would be wiped by the next seek, and later frames build on it.
// A key moment has a frame of its own, and any other time is shown by the next frame.
// Each jump notes where the reader was. A browser makes no history for a link to the place that the address names already.
const SCRIPT = `
const box = document.getElementById('player');
const casts = [...document.querySelectorAll('[data-columns]')];
const cellWidth = ({ dataset }) => Math.min(box.clientWidth / dataset.columns, (innerHeight - 100) / dataset.rows / 2.2);
let player, playing, width, isInView, turn = Promise.resolve();
async function fit() {
  const cast = casts.find((each) => cellWidth(each) >= 6.5) ?? casts.reduce((a, b) => (cellWidth(b) > cellWidth(a) ? b : a));
  box.style.height = cellWidth(cast) * cast.dataset.rows * 2.2 + 40 + 'px';
  if (isInView && width !== innerWidth) box.scrollIntoView();
  width = innerWidth;
  if (cast === playing) return;
  const seconds = (await player?.getCurrentTime()) || 0.001;
  player?.dispose();
  playing = cast;
  player = AsciinemaPlayer.create({ data: cast.textContent }, box, { preload: true, controls: true, fit: 'both' });
  await player.seek(seconds);
}
const inTurn = (step) => (turn = turn.then(step));
inTurn(fit);
addEventListener('resize', () => inTurn(fit));
addEventListener('scroll', () => {
  const { top, bottom } = box.getBoundingClientRect();
  if (width === innerWidth) isInView = top < innerHeight / 2 && bottom > innerHeight / 2;
});
const placeOf = (hash) => (hash === '#replay' ? box : document.getElementById(decodeURIComponent(hash.slice(1))));
history.scrollRestoration = 'manual';
addEventListener('popstate', ({ state }) => (state ? scrollTo(0, state.scrollY) : placeOf(location.hash)?.scrollIntoView()));
document.addEventListener('click', (event) => {
  const link = event.target.closest('[data-t], a[href^="#"]');
  if (!link) return;
  event.preventDefault();
  const hash = link.getAttribute('href') ?? '#replay';
  history.replaceState({ scrollY }, '');
  history.pushState(null, '', hash);
  placeOf(hash)?.scrollIntoView();
  if (link.dataset.t === undefined) return;
  inTurn(async () => {
    await player.pause();
    const step = link.matches('button') ? 1 : playing.dataset.spacing;
    await player.seek((Math.ceil(link.dataset.t / step) * step + 1) / 1000);
  });
});`;

const wordsHtml = (text: string): string =>
  typed(text)
    .map((part) => (typeof part === 'string' ? lineHtml(part) : `<code>${lineHtml(part.text)}</code>`))
    .join('');

/** The section that holds the player, and the list of key moments. */
export function playerSection({ recording, moments }: CastRequest): string {
  const items = moments.map(
    ({ t, kind, text }) =>
      `<li><button class="${kind}" data-t="${t}"><time>${stopwatch(t)}</time> <b>${kind}</b> ${wordsHtml(text)}</button></li>`,
  );
  return `<section id="replay"><h2>Replay</h2>
<p>Recorded ${isoSeconds(recording.startedAt)}, ${stopwatch(recording.duration)} long. Any underlined time on this page shows that moment.</p>
<div id="player"></div>
${items.length > 0 ? `<ol id="moments" aria-label="Key moments">\n${items.join('\n')}\n</ol>` : ''}
</section>`;
}

function* castScript(cast: CastRequest): Generator<string> {
  const { columns, rows } = cast.size;
  yield `<script type="application/x-asciicast" data-columns="${columns}" data-rows="${rows}" data-spacing="${spacingOf(cast)}">`;
  // Each line is JSON, in which this escape stands for the same character.
  for (const line of castLines(cast)) yield line.replaceAll('<', '\\u003c');
  yield '</script>\n';
}

/** The casts and the program that plays one. They go last, so that the review shows before they have loaded. */
export function* playerScripts(casts: readonly CastRequest[]): Generator<string> {
  yield '<!-- Includes asciinema-player, Copyright Marcin Kulik, under the Apache License 2.0. -->\n';
  yield `<style>${asset('player.css')}</style>\n`;
  for (const cast of casts) yield* castScript(cast);
  yield `<script>${asset('player.js').replaceAll('</script', '<\\/script')}</script>\n<script>${SCRIPT}</script>\n`;
}
