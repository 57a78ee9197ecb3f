export const CONSISTENCIES = ['strict', 'eventual'] as const;
export type Consistency = (typeof CONSISTENCIES)[number];

/** The OpenAI-compatible server behind the chat gateway. */
export interface ModelServer {
  /** The base URL, for `urlUnder`. Its query may hold a key. */
  url: string;
  key: string | undefined;
  /** How long it may stay silent. */
  timeoutMs: number;
}

/** The service that finds names and places. It speaks Presidio's `POST /analyze`. */
export interface RecognizerService {
  /** The base URL, for `urlUnder`. Its query may hold a key. */
  url: string;
  /** The code of a language for which the service has a model, such as `en`. */
  language: string;
  /** How long one of its answers may take. */
  timeoutMs: number;
}

export interface InvocationOptions {
  /** Skillog's own, which MCP clients are told. */
  version: string;
  consistency: Consistency;
  maxStaleMs: number;
  /** Writes a line of the call log, or throws: a call that cannot be logged is not answered. */
  logCall: ((line: object) => void) | undefined;
  llm: ModelServer | undefined;
  recognizer: RecognizerService | undefined;
}

export const OPTIONS = Symbol('InvocationOptions');
