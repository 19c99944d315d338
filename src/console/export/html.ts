import { readFileSync } from 'node:fs';
import { packagePath } from '../../platform/package.ts';
import { isoSeconds, SECOND, stopwatch } from '../../platform/time.ts';
import { printableLine } from '../../platform/sanitize.ts';
import { castText, type CastRequest } from './cast.ts';

function escaped(text: string): string {
  return printableLine(text).replace(/[&<>"']/g, (char) => `&#${char.charCodeAt(0)};`);
}

function asset(name: string): string {
  return readFileSync(packagePath('dist', name), 'utf8');
}

const STYLE = `
body { margin: 0; padding: 1.5rem; background: #14161b; color: #e4e7ec; font: 15px/1.45 system-ui, sans-serif; }
h1 { margin: 0; font-size: 1.3rem; } h2 { margin: 0 0 .5rem; font-size: 1rem; } header p { margin: .2rem 0 1rem; color: #9aa3b2; }
main { display: grid; grid-template-columns: minmax(0, 1fr) 22rem; gap: 1.5rem; align-items: start; }
@media (max-width: 60rem) { main { grid-template-columns: minmax(0, 1fr); } }
#player .ap-overlay-start { display: none; }
ol { margin: 0; padding: 0; list-style: none; max-height: 80vh; overflow-y: auto; }
nav button { width: 100%; padding: .45rem .6rem; border: 0; border-left: 3px solid #6cb6ff; margin-bottom: .3rem; background: #1d2129;
  color: inherit; font: inherit; text-align: left; cursor: pointer; overflow-wrap: anywhere; }
nav button:hover, nav button:focus-visible { background: #2a3140; } nav time { color: #9aa3b2; font-variant-numeric: tabular-nums; }
nav .objection { border-color: #ff7b72; } nav .resolution { border-color: #7ed491; } nav .stall { border-color: #f0c05a; }`;

// A seek shows the first frame. The player's own poster would be wiped by the next seek, and later frames build on it.
const SCRIPT = `
const data = JSON.parse(document.getElementById('cast').textContent);
const player = AsciinemaPlayer.create({ data }, document.getElementById('player'), { preload: true, controls: true });
player.seek(0.001);
for (const button of document.querySelectorAll('nav button')) {
  button.addEventListener('click', async () => { await player.pause(); await player.seek(Number(button.dataset.seconds)); });
}`;

/** The page may run its own scripts and reach nothing. */
const POLICY =
  "default-src 'none'; script-src 'unsafe-inline' 'wasm-unsafe-eval'; style-src 'unsafe-inline'; img-src data:; font-src data:";

/** One page with the player, the cast and a list of key moments. */
export function htmlText(request: CastRequest): string {
  const { recording, moments, title } = request;
  const items = moments.map(
    ({ t, kind, text }) =>
      `<li><button class="${kind}" data-seconds="${(t + 1) / SECOND}"><time>${stopwatch(t)}</time> <b>${kind}</b><br>${escaped(text)}</button></li>`,
  );
  return `<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="${POLICY}">
<title>${escaped(title)}</title>
<!-- Includes asciinema-player, Copyright Marcin Kulik, under the Apache License 2.0. -->
<style>${asset('player.css')}${STYLE}</style>
<header><h1>${escaped(title)}</h1><p>Recorded ${isoSeconds(recording.startedAt)}, ${stopwatch(recording.duration)} long</p></header>
<main>
<div id="player"></div>
<nav><h2>Key moments</h2>${items.length > 0 ? `<ol>\n${items.join('\n')}\n</ol>` : '<p>None.</p>'}</nav>
</main>
<script type="application/json" id="cast">${JSON.stringify(castText(request)).replaceAll('<', '\\u003c')}</script>
<script>${asset('player.js').replaceAll('</script', '<\\/script')}</script>
<script>${SCRIPT}</script>
</html>
`;
}
