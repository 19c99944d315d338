import { amountIn, textIn, valueIn } from '../../platform/json-values.ts';
import type { UsageReader } from '../adapter.ts';
import { withMessage } from '../counting.ts';

/** OpenCode keeps its sessions in SQLite, so our plugin writes a line for each answer of the model's. */
export const opencodeUsage: UsageReader = {
  ownTranscript: ({ transcript, subagent }) => (subagent === null ? transcript : null),
  helperTranscripts: () => [],
  wanted: /"tokens"/,
  read(mark, line) {
    const tokens = valueIn(line, 'tokens');
    const amount = (name: string, within = tokens): number => amountIn(within, name) ?? 0;
    const cache = valueIn(tokens, 'cache');
    const counted = withMessage(mark, {
      id: textIn(line, 'id'),
      input: amount('input') + amount('read', cache) + amount('write', cache),
      cached: amount('read', cache),
      output: amount('output') + amount('reasoning'),
      model: textIn(line, 'modelID'),
    });
    if (valueIn(line, 'isSubagent') === true) return { ...counted, context: mark.context, model: mark.model };
    return valueIn(line, 'summary') === true ? { ...counted, context: null } : counted;
  },
};
