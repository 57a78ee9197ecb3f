import { Session } from 'node:inspector/promises';

/** Gives the system back what a replay has used, often half of the process. A busy heap would keep it. It opens no port. */
export async function collectGarbage(): Promise<void> {
  const session = new Session();
  session.connect();
  await session.post('HeapProfiler.collectGarbage');
  // Disconnecting inside the inspector's own callback would deadlock.
  setImmediate(() => session.disconnect());
}
