import type { ServerResponse } from 'node:http';

const STALL_MS = 60_000;

/** Breaks the connection of a reader that takes nothing. A silence with nothing to send is not the reader's fault. */
export function cutOffIfStalled(response: ServerResponse, patienceMs = STALL_MS): void {
  response.setTimeout(patienceMs, () => {
    if (response.writableLength > 0) response.destroy();
  });
}
