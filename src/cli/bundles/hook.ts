export { bytecodePath, keepBytecode } from '../bytecode.ts';
export { runHook } from '../run-hook.ts';
