import { type Retry, SkillogClient, SkillogConnectionError, SkillogError, type UserClient } from '#client';
import { messageOf } from '#server/config';
import { type Caller, type Connection, findConnection } from './connection.js';
import { explain } from './explain.js';
import { io } from '../terminal/io.js';
import { Failure, printJson, say } from '../terminal/output.js';

export interface CommonOptions {
  json?: boolean;
  onBehalfOf?: string;
}

export interface Session {
  client: SkillogClient;
  /** This client acts as the user that `--on-behalf-of` names, or else as the key's own user. */
  user: UserClient;
}

type Work = (session: Session) => Promise<void>;

/** Runs `work` with a client for the caller, and turns the client's errors into advice. */
export async function inSession(caller: Caller, { json, onBehalfOf }: CommonOptions, work: Work): Promise<void> {
  const connection = findConnection(caller, io.env, process.cwd());
  const client = clientFor(connection);
  try {
    await work({ client, user: onBehalfOf === undefined ? client : client.onBehalfOf(onBehalfOf) });
  } catch (error) {
    if (json && error instanceof SkillogError) printJson(error.problem);
    throw error instanceof SkillogError || error instanceof SkillogConnectionError
      ? explain(error, connection, caller)
      : error;
  }
}

function clientFor({ url, key, urlSource, keySource }: Connection): SkillogClient {
  let stale = false;
  const onStale = () => {
    if (!stale) say('warning: This answer is stale, so it may lack recent changes. The server is behind its journal.');
    stale = true;
  };
  const onRetry = ({ error, waitMs }: Retry) =>
    say(`Trying again in ${(waitMs / 1000).toFixed(1)} s: ${error.message}`);
  try {
    return new SkillogClient({ url, key, onRetry, onStale });
  } catch (error) {
    throw new Failure(messageOf(error), `The address is from ${urlSource}, and the key from ${keySource}.`);
  }
}
