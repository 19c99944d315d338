import { readFileSync } from 'node:fs';
import { packagePath } from '../../platform/package.ts';
import { isoSeconds, SECOND, stopwatch } from '../../platform/time.ts';
import { castLines, type CastRequest } from './cast.ts';
import { lineHtml } from './escape.ts';

function asset(name: string): string {
  return readFileSync(packagePath('dist', name), 'utf8');
}

// A seek shows the first frame. The player's own poster would be wiped by the next seek, and later frames build on it.
const SCRIPT = `
const narrow = matchMedia('(max-width: 40rem)').matches && document.getElementById('narrow-cast');
const data = (narrow || document.getElementById('cast')).textContent;
const player = AsciinemaPlayer.create({ data }, document.getElementById('player'), { preload: true, controls: true });
player.seek(0.001);
document.addEventListener('click', async ({ target }) => {
  const seconds = target.closest('[data-seconds]')?.dataset.seconds;
  if (seconds === undefined) return;
  await player.pause();
  await player.seek(Number(seconds));
});`;

/** The section that holds the player, and the list of key moments. */
export function playerSection({ recording, moments }: CastRequest): string {
  const items = moments.map(
    ({ t, kind, text }) =>
      `<li><button class="${kind}" data-seconds="${(t + 1) / SECOND}"><time>${stopwatch(t)}</time> <b>${kind}</b> ${lineHtml(text)}</button></li>`,
  );
  return `<section id="replay"><h2>Replay</h2>
<p>Recorded ${isoSeconds(recording.startedAt)}, ${stopwatch(recording.duration)} long. Any underlined time on this page shows that moment.</p>
<div id="player"></div>
${items.length > 0 ? `<ol id="moments" aria-label="Key moments">\n${items.join('\n')}\n</ol>` : ''}
</section>`;
}

function* castScript(id: string, cast: CastRequest): Generator<string> {
  yield `<script type="application/x-asciicast" id="${id}">`;
  // Each line is JSON, in which this escape stands for the same character.
  for (const line of castLines(cast)) yield line.replaceAll('<', '\\u003c');
  yield '</script>\n';
}

/** The casts and the program that plays one. They go last, so that the review shows before they have loaded. */
export function* playerScripts(cast: CastRequest, narrowCast: CastRequest | null): Generator<string> {
  yield '<!-- Includes asciinema-player, Copyright Marcin Kulik, under the Apache License 2.0. -->\n';
  yield `<style>${asset('player.css')}</style>\n`;
  yield* castScript('cast', cast);
  if (narrowCast) yield* castScript('narrow-cast', narrowCast);
  yield `<script>${asset('player.js').replaceAll('</script', '<\\/script')}</script>\n<script>${SCRIPT}</script>\n`;
}
