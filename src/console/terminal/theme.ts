import { join, resolve } from 'node:path';
import styles from 'ansi-styles';
import type { TextProps } from 'ink';
import * as z from 'zod/mini';
import { readUserJson } from '../../platform/config.ts';
import { Refusal } from '../../platform/errors.ts';
import { namesIn } from '../../files/read.ts';
import { unique } from '../../platform/lists.ts';
import { packagePath } from '../../platform/package.ts';
import { configFolder } from '../../platform/user-folders.ts';

/** What a piece of text means. A theme says how each meaning looks. */
const TONES = [
  'text',
  'muted',
  'strong',
  'border',
  'focus',
  'selection',
  'key',
  'good',
  'warning',
  'danger',
  'code',
  'added',
  'removed',
  'match',
  'keyword',
  'string',
  'number',
  'comment',
  'name',
] as const;
export type Tone = (typeof TONES)[number];

const NAMES = ['black', 'red', 'green', 'yellow', 'blue', 'magenta', 'cyan', 'white'];
const colourSchema = z
  .string()
  .check(
    z.regex(
      new RegExp(`^(#[0-9a-fA-F]{6}|(bright-)?(${NAMES.join('|')}))$`),
      'must be #rrggbb, or a name such as red or bright-red',
    ),
  );
const flag = z.optional(z.boolean());
const styleSchema = z.strictObject({
  color: z.optional(colourSchema),
  background: z.optional(colourSchema),
  bold: flag,
  dim: flag,
  underline: flag,
  inverse: flag,
});
const themeSchema = z.strictObject({
  version: z.optional(z.literal(1)),
  description: z.optional(z.string()),
  tones: z.partialRecord(z.enum(TONES), styleSchema),
});

type Style = z.infer<typeof styleSchema>;
export type Theme = Partial<Record<Tone, Style>>;

function themeFolders(): string[] {
  return [join(configFolder(), 'themes'), packagePath('themes')];
}

function themeNames(): string[] {
  return unique(
    themeFolders().flatMap((folder) =>
      namesIn(folder, '.').flatMap((name) => /^(.+)\.json$/.exec(name)?.[1] ?? []),
    ),
  );
}

/** A theme by name, the user's own first, or by path. Tones that it leaves out are the default theme's. */
export function loadTheme(nameOrFile: string): Theme {
  const isFile = nameOrFile.includes('/') || nameOrFile.endsWith('.json');
  for (const path of isFile
    ? [resolve(nameOrFile)]
    : themeFolders().map((folder) => join(folder, `${nameOrFile}.json`))) {
    const theme = readUserJson(path, themeSchema);
    if (theme) {
      return { ...readUserJson(packagePath('themes', 'default.json'), themeSchema)?.tones, ...theme.tones };
    }
  }
  throw new Refusal(`There is no theme ${nameOrFile}. Give a file, or one of: ${themeNames().join(', ')}.`);
}

export type ColourDepth = 'none' | 16 | 256 | 'true';

/** Node's own guess gives no colour whenever CI is set, so this goes by the terminal alone. */
export function colourDepth(env = process.env): ColourDepth {
  if (env.NO_COLOR || env.TERM === 'dumb') return 'none';
  if (/^(truecolor|24bit)$/.test(env.COLORTERM ?? '')) return 'true';
  return /256|kitty|ghostty|alacritty|foot/.test(env.TERM ?? '') ? 256 : 16;
}

/** The nearest of the sixteen colours by hue, so that a soft red stays red and does not turn white. */
function basicColour(hex: string): string | undefined {
  const channels = styles.hexToRgb(hex);
  const darkest = Math.min(...channels);
  const lightest = Math.max(...channels);
  if (lightest - darkest < 48) return lightest < 64 ? 'black' : lightest < 176 ? 'gray' : 'white';
  const [red, green, blue] = channels.map((channel) => channel > (darkest + lightest) / 2);
  return NAMES[(red ? 1 : 0) + (green ? 2 : 0) + (blue ? 4 : 0)];
}

/** The props that give Ink's Text a tone. */
export type TextStyle = Pick<
  TextProps,
  'color' | 'backgroundColor' | 'bold' | 'dimColor' | 'underline' | 'inverse'
>;
export type Palette = Readonly<Partial<Record<Tone, TextStyle>>>;

/** A theme's colour by the name that Ink knows, in a form that the terminal can show. */
function inkColour(colour: string | undefined, depth: ColourDepth): string | undefined {
  if (colour === undefined || depth === 'none') return undefined;
  if (!colour.startsWith('#')) return colour.replace(/^bright-(.+)/, '$1Bright');
  if (depth === 16) return basicColour(colour);
  return depth === 256 ? `ansi256(${styles.hexToAnsi256(colour)})` : colour;
}

export function paletteOf(theme: Theme, depth: ColourDepth): Palette {
  const styleOf = ({ color, background, bold, dim, underline, inverse }: Style): TextStyle => {
    const weight = { bold, dimColor: dim, underline };
    // With few colours or none, a background could vanish, and the selection with it.
    if (background !== undefined && (depth === 'none' || depth === 16)) return { ...weight, inverse: true };
    return {
      ...weight,
      inverse,
      color: inkColour(color, depth),
      backgroundColor: inkColour(background, depth),
    };
  };
  return Object.fromEntries(Object.entries(theme).map(([tone, style]) => [tone, styleOf(style)]));
}
