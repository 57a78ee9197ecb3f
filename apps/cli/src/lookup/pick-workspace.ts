import { Failure } from '../terminal/failure.js';
import type { CommonOptions, Session } from '../session/session.js';

const DEFAULT_WORKSPACE = 'general';

/** The workspace that was named, or else the caller's only one, or else `general`. */
export async function pickWorkspace(
  { client }: Session,
  options: CommonOptions & { workspace?: string },
): Promise<string> {
  if (options.workspace !== undefined) return options.workspace;
  // A service key cannot list the workspaces of the user that it acts as.
  if (options.onBehalfOf !== undefined) return DEFAULT_WORKSPACE;

  const ids = (await client.workspaces.list().all()).map(({ id }) => id);
  const [first] = ids;
  if (first === undefined) {
    throw new Failure(
      'You are in no workspace.',
      'An admin can make one with `skillog workspace create general`, and add you with `skillog workspace add-member general USER`.',
    );
  }
  if (ids.length === 1) return first;
  if (ids.includes(DEFAULT_WORKSPACE)) return DEFAULT_WORKSPACE;
  throw new Failure('You are in several workspaces. Choose one with --workspace:', ...ids.map((id) => `  ${id}`));
}
