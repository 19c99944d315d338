// How a model speaks to the clients that call /v1/chat/completions.

function textOf({ content, tool_calls: calls = [] }) {
  const said = typeof content === 'string' ? [content] : (content ?? []).map((part) => part.text ?? '');
  return [...said, ...calls.map((call) => call.function.arguments)].join('\n');
}

/** `toolCall` gives the name and input of a step's tool. */
export function chatCompletions(toolCall) {
  return {
    path: '/v1/chat/completions',
    isSubagent: () => false,
    isAside: ({ tools = [] }) => tools.length === 0,
    aside: () => 'Pairing',
    session: (headers) => headers['x-session-id'],
    turns: ({ messages }) =>
      messages.map((each) => ({ isOwn: each.role === 'assistant', text: textOf(each) })),
    error: (code) => ({ error: { code, message: 'Scripted failure', type: 'error' } }),

    events(step, number, { model }, { input, output }) {
      const { name, input: args } = step.say ? {} : step.tool ? { name: step.tool, ...step } : toolCall(step);
      const call = {
        index: 0,
        id: `call_${number}`,
        type: 'function',
        function: { name, arguments: JSON.stringify(args) },
      };
      const chunk = (choice, more) => ({
        id: `chat_${number}`,
        object: 'chat.completion.chunk',
        model,
        choices: [{ index: 0, ...choice }],
        ...more,
      });
      const usage = { prompt_tokens: input, completion_tokens: output, total_tokens: input + output };
      return [
        chunk({
          delta: { role: 'assistant', ...(step.say ? { content: step.say } : { tool_calls: [call] }) },
        }),
        chunk({ delta: {}, finish_reason: step.say ? 'stop' : 'tool_calls' }, { usage }),
        '[DONE]',
      ];
    },
  };
}
