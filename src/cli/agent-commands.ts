// The entry of the bundle for the two commands that agents call constantly. Each sets up only its own modules.

export { bytecodePath, keepBytecode } from './bytecode.ts';

export const session = (): Promise<typeof import('./session/run.ts')> => import('./session/run.ts');
export const hook = (): Promise<typeof import('./run-hook.ts')> => import('./run-hook.ts');
