// Most of an Ink frame goes on measuring, wrapping and tokenising text that has not changed, and the caches that Ink
// does keep never shrink. These edits have it remember such results, within bounds. A few others leave out what a bundle has no use for.
// None changes a frame.

function find(source, text) {
  const index = source.indexOf(text);
  if (index === -1 || source.includes(text, index + 1)) {
    throw new Error(`it does not have, just once: ${text}`);
  }
  return index;
}

function replace(source, replacements) {
  let edited = source;
  for (const [text, replacement] of Object.entries(replacements)) {
    const index = find(edited, text);
    edited = edited.slice(0, index) + replacement + edited.slice(index + text.length);
  }
  return edited;
}

const between = (source, start, end) => source.slice(find(source, start), find(source, end));
const importing = (name, file) =>
  `import { ${name} } from ${JSON.stringify(`${import.meta.dirname}/${file}`)};`;
const memory = (name, room) => `const ${name} = remembering(${room});`;
const REMEMBERING = importing('remembering', 'remembering.js');

/** The writes to each row of the screen are listed first, and Ink's own code carries them out only if they are new. */
function rememberRows(source) {
  const fillRow = between(source, 'const row = [];', 'output.push(row);');
  const write = between(source, 'const characters = this.caches.getStyledChars(line);', 'offsetY++;');
  const finishRow = between(source, 'const lineWithoutEmptyItems', "})\n            .join('\\n');");
  const edited = replace(source, {
    'styledCharsFromTokens(tokenize(line))':
      'rememberedLine(line, () => styledCharsFromTokens(tokenize(line)))',
    [`${fillRow}output.push(row);`]: 'output.push([]);',
    [write]: 'currentLine.push(x, line);',
    [finishRow]: `const writes = line;
      return rememberedRow(this.width + '\\n' + writes.join('\\n'), () => {
        ${replace(fillRow, { 'styles: []': 'styles: unstyled' })}
        for (let next = 0; next < writes.length; next += 2) {
          const currentLine = row, x = writes[next], line = writes[next + 1];
          ${write}
        }
        const line = row;
        ${finishRow}
      });`,
  });
  const memories = memory('rememberedLine', 12_000) + memory('rememberedRow', 60_000);
  return `${REMEMBERING}${memories}const unstyled = [];${edited}`;
}

const withOurSegmenter = (made) => (source) =>
  importing('segmenter as ourSegmenter', 'simple-text.js') + replace(source, { [made]: 'ourSegmenter' });

/** By path below node_modules. Each throws when the file is not as it expects. */
export const EDITS = {
  'ink/build/output.js': rememberRows,
  'ink/build/measure-text.js': (source) =>
    REMEMBERING +
    memory('remembered', 100_000) +
    replace(source, {
      'cache.set(text, dimensions);': '',
      'export default measureText;': 'export default (text) => remembered(text, measureText);',
    }),
  'ink/build/wrap-text.js': (source) =>
    REMEMBERING +
    memory('remembered', 100_000) +
    replace(source, {
      'cache[cacheKey] = wrappedText;': '',
      'export default wrapText;':
        "export default (text, width, type) => remembered(width + type + ' ' + text, () => wrapText(text, width, type));",
    }),
  'ink/build/sanitize-ansi.js': (source) =>
    REMEMBERING +
    memory('remembered', 100_000) +
    replace(source, {
      'export default sanitizeAnsi;':
        'export default (text) => (hasAnsiControlCharacters(text) ? remembered(text, sanitizeAnsi) : text);',
    }),
  'ink/build/render-node-to-output.js': (source) =>
    replace(source, {
      "import widestLine from 'widest-line';": "import measureText from './measure-text.js';",
      'widestLine(text)': 'measureText(text).width',
    }),
  // A new value for this context has every Box and Text drawn again.
  'ink/build/ink.js': (source) =>
    replace(source, {
      'value: { isScreenReaderEnabled: this.isScreenReaderEnabled }':
        'value: (this.accessibility ??= { isScreenReaderEnabled: this.isScreenReaderEnabled })',
    }),
  // Characters in one style share it, and need nothing between them.
  '@alcalzone/ansi-tokenize/build/styledChars.js': (source) =>
    replace(source, {
      '[...codes]': 'codes',
      'else {\n': 'else if (chars[i - 1].styles !== char.styles) {\n',
    }),
  '@alcalzone/ansi-tokenize/build/tokenize.js': withOurSegmenter(
    'new Intl.Segmenter(undefined, { granularity: "grapheme" })',
  ),
  'slice-ansi/tokenize-ansi.js': withOurSegmenter("new Intl.Segmenter(undefined, {granularity: 'grapheme'})"),
  'wrap-ansi/index.js': withOurSegmenter('new Intl.Segmenter()'),
  // Ink loads its developer tools when DEV=true, and they are not installed.
  'ink/build/reconciler.js': (source) => replace(source, { "await import('./devtools.js');": '' }),
  // Where there is a `fetch`, Yoga uses it to decode its own WebAssembly, and that loads Node's whole HTTP client.
  'yoga-layout/dist/binaries/yoga-wasm-base64-esm.js': (source) => {
    if (!source.includes('typeof fetch')) throw new Error('it does not look for fetch');
    return `const fetch = undefined;\n${source}`;
  },
};
