import type { Root } from 'mdast';
import { fromMarkdown } from 'mdast-util-from-markdown';
import { gfmFromMarkdown } from 'mdast-util-gfm';
import { gfm } from 'micromark-extension-gfm';

/** Agents write paths, patterns and tags in their prose, and these would hide some of their characters. */
const LEFT_AS_TEXT = [
  ...['characterEscape', 'characterReference', 'hardBreakEscape', 'codeIndented', 'setextUnderline'],
  ...['htmlFlow', 'htmlText', 'autolink', 'definition', 'labelStartImage', 'labelStartLink', 'labelEnd'],
  ...['gfmFootnoteCall', 'gfmFootnoteDefinition', 'gfmPotentialFootnoteCall', 'tasklistCheck'],
];

const OPTIONS = {
  extensions: [gfm({ singleTilde: false }), { disable: { null: LEFT_AS_TEXT } }],
  mdastExtensions: [gfmFromMarkdown()],
};

export function parseMarkdown(text: string): Root {
  return fromMarkdown(text, OPTIONS);
}
