import * as z from 'zod/mini';
import { KB } from '../../platform/limits.ts';
import { parseJson } from '../../platform/validate.ts';
import { excerpt } from '../../platform/words.ts';
import { packetWithFiles } from '../../protocols/loop/packet-files.ts';
import type { Job, Outcome } from '../../protocols/loop/job.ts';
import { runProgram } from '../../platform/program.ts';
import { mainWorktree, worktreeTop } from '../../platform/repository.ts';
import { withoutOutsideTools } from './sandbox.ts';

const text = z.optional(z.string());
const eventSchema = z.object({
  type: z.string(),
  message: text,
  error: z.optional(z.object({ message: z.string() })),
  usage: z.optional(z.object({ input_tokens: z.number(), output_tokens: z.number() })),
  item: z.optional(
    z.object({
      text,
      message: text,
      changes: z.optional(z.array(z.object({ kind: z.string(), path: z.string() }))),
    }),
  ),
});
type CodexEvent = z.infer<typeof eventSchema>;

const ROOM = { named: 256 * KB, others: 64 * KB };

const SETTINGS = [
  'sandbox_workspace_write.exclude_slash_tmp=true',
  'sandbox_workspace_write.exclude_tmpdir_env_var=true',
  'sandbox_workspace_write.writable_roots=[]',
  'web_search="disabled"',
  'approval_policy="never"',
];

/** What a person would want to read of an event, if anything. */
function wordsOf({ type, message, error, item }: CodexEvent): string | undefined {
  if (type !== 'item.completed') return message ?? error?.message;
  return item?.text ?? item?.message ?? item?.changes?.map(({ kind, path }) => `${kind} ${path}`).join('\n');
}

/** Where Codex may find a project's settings for a job in `folder`. */
function settingsFolders(folder: string): string[] {
  const top = worktreeTop(folder) ?? folder;
  return [mainWorktree(top, () => false), top, folder];
}

/** Codex in its sandbox, without its shell tool. That is also its only way to read a file, so we show it the project. */
export async function runCodex(job: Job): Promise<Outcome> {
  const { model, folder, limit, log } = job;
  let warning: string | undefined;
  // Only the end of the turn decides: an `error` item may be a mere warning.
  const endings: CodexEvent[] = [];
  const read = (line: string): void => {
    const event = parseJson(line, eventSchema).value;
    if (event?.type === 'turn.completed' || event?.type === 'turn.failed') endings.push(event);
    const words = event ? wordsOf(event) : line;
    if (words) log(words);
    if (words?.startsWith('Model metadata for')) {
      warning = `codex does not know ${model}, and gives such a model no edit tool. Choose another with --model`;
    }
  };
  const failure = await runProgram(
    {
      program: 'codex',
      args: [
        ...['exec', '--model', model, '--sandbox', 'workspace-write', '-C', folder, '--json'],
        ...['--disable', 'shell_tool', ...SETTINGS.flatMap((setting) => ['-c', setting])],
        ...[...withoutOutsideTools(settingsFolders(folder)), '-'],
      ],
      cwd: folder,
      input: await packetWithFiles(job, ROOM),
      onStdout: (lines) => lines.split('\n').forEach(read),
      onStderr: log,
    },
    limit,
  );
  const ending = endings.at(-1);
  const usage = { inputTokens: ending?.usage?.input_tokens, outputTokens: ending?.usage?.output_tokens };
  if (ending?.type === 'turn.failed') {
    return { failure: `codex reported an error: ${excerpt(ending.error?.message ?? '', 300)}` };
  }
  if (failure !== null || !ending) {
    return { failure: `codex ${failure ?? 'ended without finishing its turn'}`, usage };
  }
  return { failure: null, usage, warning };
}
