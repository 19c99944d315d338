export { bytecodePath, keepBytecode } from '../bytecode.ts';
export { runPair } from '../pair/run.ts';
export { runSession } from '../session/run.ts';
