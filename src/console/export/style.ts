export const STYLE = `
:root { color-scheme: light dark;
  --page: #fff; --text: #1d232b; --muted: #59636f; --line: #d5dae0; --raised: #f4f6f8; --link: #0a5cc2;
  --good: #14692e; --warning: #7d5400; --danger: #b8202b; --added: #e2f7e6; --removed: #fde9e8; --named: #fff3c4;
  --keyword: #a3207a; --string: #0b5f52; --number: #8a4a00; --name: #3d3fb5; }
@media (prefers-color-scheme: dark) { :root {
  --page: #14161b; --text: #e4e7ec; --muted: #9aa3b2; --line: #333a46; --raised: #1d2129; --link: #79b8ff;
  --good: #7ed491; --warning: #f0c05a; --danger: #ff8f87; --added: #16301f; --removed: #3b1d1f; --named: #3a3113;
  --keyword: #f19ad2; --string: #8fd9c8; --number: #f2b777; --name: #b3b5ff; } }
* { box-sizing: border-box; }
html { -webkit-text-size-adjust: 100%; scroll-padding-top: 3.5rem; }
body { margin: 0; background: var(--page); color: var(--text); font: 16px/1.5 system-ui, sans-serif; overflow-wrap: anywhere; }
main { max-width: 62rem; margin: 0 auto; padding: 0 1rem 4rem; }
a { color: var(--link); } :is(dd, li, figcaption) > a { display: inline-block; }
h1 { font-size: 1.6rem; margin: 1.2rem 0 0; }
h2 { font-size: 1.3rem; margin: 2.4rem 0 .8rem; padding-bottom: .25rem; border-bottom: 1px solid var(--line); }
h1 + h2 { margin-top: 1rem; }
h3 { font-size: 1.1rem; margin: 1.5rem 0 .5rem; } h3 code { font-size: .9em; }
h2 + h3 { margin-top: 1rem; }
h4 { font-size: 1rem; margin: 1.3rem 0 .4rem; }
p, ul, ol { margin: .5rem 0; } ul, ol { padding-left: 1.3rem; }
code, pre, .code summary span { font-family: ui-monospace, 'SF Mono', Menlo, Consolas, 'DejaVu Sans Mono', monospace; font-size: .82rem; }
pre { margin: .5rem 0; padding: .6rem; background: var(--raised); border-radius: 6px; white-space: pre-wrap; }
:is(p, li, td, dd, h3, figcaption, button) > code { padding: .1em .3em; background: var(--raised); border-radius: 4px; }

#contents { position: sticky; top: 0; z-index: 100; background: var(--page); border-bottom: 1px solid var(--line); }
#contents div { display: flex; gap: .3rem 1.2rem; max-width: 62rem; margin: 0 auto; padding: 0 1rem; overflow-x: auto; white-space: nowrap; }
#contents a { padding: .6rem 0; text-decoration: none; font-size: .92rem; }

.verdict { padding: .05em .5em; border: 1px solid; border-radius: 1em; font-size: .78rem; font-weight: 600; white-space: nowrap; vertical-align: .08em; }
.good, ins { color: var(--good); } .warning { color: var(--warning); } .danger, small del { color: var(--danger); } .neutral { color: var(--muted); }
ins, small del { text-decoration: none; }
dl { display: grid; grid-template-columns: max-content minmax(0, 1fr); gap: .25rem 1.2rem; margin: .6rem 0; }
dt { color: var(--muted); } dd { margin: 0; }
table { border-collapse: collapse; margin: 1rem 0; }
main > table { width: 100%; }
th, td { padding: .35rem 1rem .35rem 0; border-bottom: 1px solid var(--line); text-align: left; vertical-align: top; overflow-wrap: break-word; }
th { color: var(--muted); font-size: .85rem; font-weight: 600; }
figure, details.quote { margin: .8rem 0; padding-left: .8rem; border-left: 3px solid var(--line); }
figcaption, .quote summary { color: var(--muted); font-size: .88rem; }
figure > blockquote, .quote > blockquote { margin: 0; overflow-x: auto; } blockquote p { margin: .25rem 0; white-space: pre-wrap; }

.code { margin: .6rem 0; border: 1px solid var(--line); border-radius: 6px; overflow: hidden; }
.code summary { padding: .4rem .6rem; background: var(--raised); } summary { cursor: pointer; }
.code small { color: var(--muted); white-space: nowrap; } .code p { margin: .5rem .6rem; color: var(--muted); }
.line { display: flex; line-height: 1.35rem; }
.line i, .line b { font: .75rem/1.35rem ui-monospace, monospace; color: var(--muted); user-select: none; white-space: nowrap; }
.line i { flex: 0 0 2.6rem; text-align: right; } .line b { flex: 0 0 1.2rem; text-align: center; color: inherit; }
.line code { flex: 1; min-width: 0; padding: 0 .4rem 0 2ch; text-indent: -2ch; white-space: pre-wrap; tab-size: 2; }
.added { background: var(--added); } .removed { background: var(--removed); } .named { background: var(--named); } .gap { background: var(--raised); color: var(--muted); }
.hljs-keyword, .hljs-meta, .hljs-section { color: var(--keyword); } .hljs-string, .hljs-regexp { color: var(--string); }
.hljs-number, .hljs-literal { color: var(--number); } .hljs-comment { color: var(--muted); }
.hljs-title, .hljs-name, .hljs-type, .hljs-built_in { color: var(--name); }

#player .ap-overlay-start, #player .ap-kbd-button { display: none; }
#moments { max-height: 24rem; margin: .6rem 0; padding: 0; list-style: none; overflow-y: auto; }
#moments button { width: 100%; margin-bottom: .25rem; padding: .4rem .6rem; border: 0; border-left: 3px solid var(--link);
  background: var(--raised); color: inherit; font: inherit; font-size: .9rem; text-align: left; cursor: pointer; }
#moments time { color: var(--muted); font-variant-numeric: tabular-nums; }
#moments .objection { border-color: var(--danger); } #moments :is(.resolution, .approval) { border-color: var(--good); } #moments :is(.stall, .flag) { border-color: var(--warning); }

@media (max-width: 40rem) {
  main { padding: 0 .75rem 3rem; } #contents div { padding: 0 .75rem; column-gap: .75rem; } #contents a { font-size: .85rem; }
  dl { grid-template-columns: 5.8rem minmax(0, 1fr); column-gap: .6rem; font-size: .94rem; }
  main > table thead { display: none; }
  main > table tr { display: flex; flex-wrap: wrap; gap: .1rem 1rem; padding: .5rem 0; border-bottom: 1px solid var(--line); font-size: .94rem; }
  main > table td { padding: 0; border: 0; overflow-wrap: anywhere; } main > table td:empty { display: none; }
  main > table td:first-child { width: 100%; font-weight: 600; }
  main > table td + td::before { content: attr(data-label) ' '; color: var(--muted); }
  .code { margin-inline: -.75rem; border-inline: 0; border-radius: 0; }
  .line i { flex-basis: 1.7rem; font-size: .62rem; } .line b { flex-basis: .9rem; } .line code { font-size: .74rem; }
}
@media print { #contents, #replay { display: none; } }`;
