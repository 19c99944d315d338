import {
  applyEdits,
  modify,
  parse,
  type FormattingOptions,
  type JSONPath,
  type ParseError,
  type ParseOptions,
} from 'jsonc-parser';

/** Whether `text` would be JSON but for its comments and trailing commas. */
export function isLooseJson(text: string): boolean {
  const isValid = (options: ParseOptions): boolean => {
    const errors: ParseError[] = [];
    parse(text, errors, options);
    return errors.length === 0;
  };
  return isValid({ allowTrailingComma: true }) && !isValid({ disallowComments: true });
}

/** Somebody else's JSON file, edited in place, so that its order, spelling and indentation stay. */
export class JsonText {
  text: string;
  readonly #formattingOptions: FormattingOptions;

  constructor(text: string) {
    this.text = text.trim() === '' ? '{}\n' : text;
    const indent = /^[ \t]+(?=")/m.exec(text)?.[0] ?? '  ';
    this.#formattingOptions = { insertSpaces: indent.startsWith(' '), tabSize: indent.length };
  }

  at(path: JSONPath): unknown {
    let value: unknown = JSON.parse(this.text);
    for (const step of path) value = (value as Record<string | number, unknown> | undefined)?.[step];
    return value;
  }

  set(path: JSONPath, value: unknown): void {
    const edits = modify(this.text, path, value, { formattingOptions: this.#formattingOptions });
    this.text = applyEdits(this.text, edits);
  }

  /** Adds to the end of a list, which is made if it is missing. */
  append(path: JSONPath, value: unknown): void {
    this.set([...path, -1], value);
  }

  /** Removes a value, and with it the lists and objects that held nothing else. */
  remove(path: JSONPath): void {
    const parent = path.slice(0, -1);
    const isAlone = Object.keys(this.at(parent) ?? {}).length === 1;
    if (isAlone && parent.length > 0) this.remove(parent);
    else this.set(path, undefined);
  }

  removeItems(path: JSONPath, isUnwanted: (item: unknown, index: number) => boolean): void {
    const items = this.at(path);
    if (!Array.isArray(items)) return;
    for (const [index, item] of [...items.entries()].reverse()) {
      if (isUnwanted(item, index)) this.remove([...path, index]);
    }
  }
}
