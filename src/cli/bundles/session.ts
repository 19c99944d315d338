export { bytecodePath, keepBytecode } from '../bytecode.ts';
export { runSession } from '../session/run.ts';
