import { Box } from 'ink';
import { memo, useMemo, type ReactElement } from 'react';
import { printable, printableLine } from '../../platform/sanitize.ts';
import type { Tone } from '../terminal/theme.ts';
import { LateModule, useLate } from './late.ts';
import { Blocks } from './markdown/Blocks.tsx';
import { Paragraph } from './Text.tsx';

export const markdownParser = new LateModule(() => import('./markdown/parse.ts'));

/** The parser takes time in the square of some inputs, so a longer text is drawn as it was typed. */
const MAX_PARSED = 20_000;
const MAX_SHOWN = 300_000;
const HAS_MARKS = /[*`|]|~~|\b_|^\s*(?:[-+>#]|\d+[.)]\s)/m;

interface Props {
  text: string;
  tone?: Tone;
}

function Parsed({ text, tone }: Props): ReactElement {
  const parser = useLate(markdownParser);
  const nodes = useMemo(() => parser?.parseMarkdown(text).children, [parser, text]);
  if (!nodes) return <Paragraph tone={tone}>{text}</Paragraph>;
  return <Blocks nodes={nodes} source={text} tone={tone} depth={0} />;
}

/** An agent's Markdown, at the width of its parent. It stays text: no link or escape is followed. */
export const Markdown = memo(function Markdown({ text, tone }: Props): ReactElement {
  const shown = printable(text.slice(0, MAX_SHOWN)).trimEnd();
  const isParsed = shown.length <= MAX_PARSED && HAS_MARKS.test(shown) && !/(?:[>*+-] *){40}/.test(shown);
  return (
    <Box flexDirection="column" flexGrow={1}>
      {isParsed ? <Parsed text={shown} tone={tone} /> : <Paragraph tone={tone}>{shown}</Paragraph>}
      {text.length > MAX_SHOWN && <Paragraph tone="muted">… the rest is in the file</Paragraph>}
    </Box>
  );
});

/** The start of a text on one line, without its commonest marks. Too cheap to need the parser. */
export function plainText(markdown: string): string {
  const unmarked = markdown
    .slice(0, 2000)
    .replace(/^ *(?:```.*|#{1,6} |> )/gm, '')
    .replace(/^ *[-*] /gm, '• ')
    .replace(/`([^`\n]+)`|(?<![\w/*])(\*\*?)([^*\s](?:[^*\n]*[^*\s])?)\2(?![\w*])/g, '$1$3');
  return printableLine(unmarked).replace(/ {2,}/g, ' ').trim();
}
