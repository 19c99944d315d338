export { bytecodePath, keepBytecode } from '../bytecode.ts';
export { main } from '../main.ts';
