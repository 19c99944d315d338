import fs from 'node:fs';
import { join } from 'node:path';

/** Gemini retries any other 429 for minutes. For this one it stops at a dialog. */
const DAILY_QUOTA = [
  { '@type': 'type.googleapis.com/google.rpc.QuotaFailure', violations: [{ quotaId: 'RequestsPerDay' }] },
];

function part({ say, write, text, run, description, tool, input }) {
  if (say) return { text: say };
  if (tool) return { functionCall: { name: tool, args: input } };
  if (write) return { functionCall: { name: 'write_file', args: { file_path: write, content: text } } };
  return { functionCall: { name: 'run_shell_command', args: { command: run, description } } };
}

function textOf({ text, functionCall, functionResponse }) {
  return (
    text ??
    (functionCall
      ? JSON.stringify(functionCall.args)
      : Object.values(functionResponse?.response ?? {}).join('\n'))
  );
}

/** How Gemini CLI is started, and how its model speaks. */
export const gemini = {
  name: 'gemini',
  launcher: '@google/gemini-cli/bundle/gemini.js',
  path: '/v1beta/models/gemini-2.5-pro:streamGenerateContent',
  isSubagent: () => false,
  isAside: ({ tools = [] }) => tools.length === 0,
  aside: () => 'Pairing',
  session: () => undefined,
  turns: ({ systemInstruction, contents }) =>
    [systemInstruction, ...contents].map(({ role, parts }) => ({
      isOwn: role === 'model',
      text: parts.map(textOf).join('\n'),
    })),
  error: (code) => ({
    error: { code, message: 'Scripted failure', details: code === 429 ? DAILY_QUOTA : [] },
  }),

  events: (step, _number, _body, { input, output }) => [
    {
      candidates: [{ content: { role: 'model', parts: [part(step)] }, finishReason: 'STOP' }],
      usageMetadata: {
        promptTokenCount: input,
        candidatesTokenCount: output,
        totalTokenCount: input + output,
      },
    },
  ],

  configure({ env, base }, url, { isTrusted }) {
    Object.assign(env, { GEMINI_API_KEY: 'not-a-key', GOOGLE_GEMINI_BASE_URL: url });
    const home = join(env.HOME, '.gemini');
    fs.mkdirSync(home, { recursive: true });
    const settings = {
      model: { name: 'gemini-2.5-pro' },
      security: { auth: { selectedType: 'gemini-api-key' } },
      privacy: { usageStatisticsEnabled: false },
      general: { enableAutoUpdate: false },
    };
    fs.writeFileSync(join(home, 'settings.json'), JSON.stringify(settings));
    fs.writeFileSync(
      join(home, 'trustedFolders.json'),
      JSON.stringify(isTrusted ? { [base]: 'TRUST_FOLDER' } : {}),
    );
  },

  interactiveArgs: [],
  promptFlag: '-i',
  asks: /1\. Allow once/,
  works: /esc to cancel/,
  retriesLimit: true,
  helperStep: { tool: 'invoke_agent', input: { agent_name: 'generalist', prompt: 'Take part.' } },
  helpersLastStep: { tool: 'complete_task', input: { result: { response: 'Helper done.' } } },
  skillStep: { tool: 'activate_skill', input: { name: 'popcorn-xp' } },
  prompt: /Type your message/,
};
