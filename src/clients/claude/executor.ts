import * as z from 'zod/mini';
import { MB } from '../../platform/limits.ts';
import { unique } from '../../platform/lists.ts';
import { parseJson } from '../../platform/validate.ts';
import { count, excerpt, listed } from '../../platform/words.ts';
import type { Job, Outcome } from '../../protocols/loop/job.ts';
import { runProgram } from '../../platform/program.ts';

const tokens = z._default(z.number(), 0);
const resultSchema = z.object({
  // A failed request still has the subtype `success`.
  is_error: z.boolean(),
  result: z._default(z.string(), ''),
  total_cost_usd: z.optional(z.number()),
  usage: z.optional(
    z.object({
      input_tokens: tokens,
      cache_creation_input_tokens: tokens,
      cache_read_input_tokens: tokens,
      output_tokens: tokens,
    }),
  ),
  permission_denials: z._default(
    z.array(
      z.object({
        tool_name: z.string(),
        tool_input: z.optional(z.object({ file_path: z.optional(z.string()) })),
      }),
    ),
    [],
  ),
});
type Result = z.infer<typeof resultSchema>;

/** With the user's `verbose` setting, the result is the last of a list of messages. */
function resultIn(stdout: string): Result | null {
  const printed = [parseJson(stdout, z.unknown()).value].flat();
  return printed.flatMap((message) => resultSchema.safeParse(message).data ?? []).at(-1) ?? null;
}

function outcomeOf({ is_error, result, total_cost_usd, usage, permission_denials }: Result): Outcome {
  const denied = permission_denials.map((call) =>
    `${call.tool_name} ${call.tool_input?.file_path ?? ''}`.trim(),
  );
  return {
    failure: is_error ? `claude reported an error: ${excerpt(result, 300)}` : null,
    usage: {
      inputTokens:
        usage && usage.input_tokens + usage.cache_creation_input_tokens + usage.cache_read_input_tokens,
      outputTokens: usage?.output_tokens,
      costUsd: total_cost_usd,
    },
    warning:
      denied.length === 0
        ? undefined
        : `claude was denied ${count(denied.length, 'tool call')}: ${listed(unique(denied).slice(0, 5))}`,
  };
}

/** Claude Code with file tools only. With no shell it cannot run git. */
export async function runClaude({ model, folder, packet, limit, log }: Job): Promise<Outcome> {
  let stdout = '';
  const failure = await runProgram(
    {
      program: 'claude',
      args: [
        ...['-p', '--model', model, '--permission-mode', 'acceptEdits'],
        ...['--tools', 'Read,Edit,Write,Glob,Grep', '--strict-mcp-config', '--output-format', 'json'],
      ],
      cwd: folder,
      input: packet,
      onStdout: (lines) => (stdout = `${stdout}${lines}\n`.slice(-16 * MB)),
      onStderr: log,
    },
    limit,
  );
  const result = resultIn(stdout);
  const said = (result?.result ?? stdout).trimEnd();
  if (said !== '') log(said);
  if (result === null) {
    return { failure: `claude ${failure ?? 'ended without the JSON result that was asked for'}` };
  }
  const outcome = outcomeOf(result);
  return { ...outcome, failure: outcome.failure ?? (failure && `claude ${failure}`) };
}
