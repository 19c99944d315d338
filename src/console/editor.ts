import { execa } from 'execa';
import { Refusal } from '../platform/errors.ts';

/** Runs the user's editor on a file. The editor's name may hold arguments; the path stays one word. */
export async function runEditor(path: string): Promise<void> {
  const editor = process.env.VISUAL || process.env.EDITOR || 'vi';
  const { exitCode } = await execa('sh', ['-c', `${editor} "$1"`, 'sh', path], {
    stdio: 'inherit',
    reject: false,
  });
  if (exitCode === 127) {
    throw new Refusal(`The editor ${editor} was not found. Set $EDITOR, or edit ${path} yourself.`);
  }
  if (exitCode !== 0) throw new Refusal(`${editor} ended with an error. The file is ${path}.`);
}
