import { createParser } from 'eventsource-parser';
import { type ChatMessage, type ErrorCode, SkillogError } from '#client';
import type { Session } from '../session/session.js';

/** Some LLM servers send a text as a list of parts. */
type Content = string | { text?: string }[] | null;

interface Part {
  content?: Content;
  refusal?: string | null;
}

interface Failure {
  message: string;
  code: string;
}

/** A whole reply, or one event of a stream. */
interface Completion {
  error?: Failure;
  choices?: { delta?: Part; message?: Part; finish_reason?: string | null }[];
}

const CUT_SHORT = 'The reply was cut short';
const CONNECTION_FAILED = 'The connection to Skillog failed.';

/** OpenAI's finish reason for a whole reply is `stop`. Other LLM servers pass on their provider's word. */
const FINISHED = /^(stop|eos|end_turn|complete)/i;

/** Calls the chat gateway. It speaks OpenAI's protocol, which `SkillogClient` does not cover. */
export class Gateway {
  constructor(
    private readonly session: Session,
    readonly workspaceId: string,
  ) {}

  /** The names of the LLMs on offer, or null if Skillog has no LLM server. */
  async listLlms(signal: AbortSignal): Promise<string[] | null> {
    const { configured } = (await (await this.send('status', { signal })).json()) as { configured: boolean };
    if (!configured) return null;
    const { data } = (await (await this.send('models', { signal })).json()) as { data?: { id: string }[] };
    return Array.isArray(data) ? data.map(({ id }) => id) : [];
  }

  /** Passes the reply to `onText` piece by piece. Resolves to a notice unless the reply was whole and streamed. */
  async chat(llm: string, messages: ChatMessage[], signal: AbortSignal, onText: (text: string) => void) {
    const body = JSON.stringify({ model: llm, messages, stream: true });
    const response = await this.send('chat/completions', { method: 'POST', body, signal });
    const isStreamed = response.headers.get('Content-Type')?.startsWith('text/event-stream') === true;
    const ending: Ending = { isStreamed, reason: isStreamed ? '' : 'stop', isRefused: false, hasText: false };
    for await (const json of isStreamed ? eventsOf(response) : [await response.text()]) {
      const { error, choices: [choice] = [] } = JSON.parse(json) as Completion;
      if (error) throw new Error(`${CUT_SHORT}. ${reasonOf(error)}`);
      const { content, refusal } = choice?.delta ?? choice?.message ?? {};
      const text = textOf(content) + (refusal ?? '');
      onText(text);
      ending.reason = choice?.finish_reason || ending.reason;
      ending.isRefused ||= Boolean(refusal);
      ending.hasText ||= text.trim() !== '';
    }
    return shortfallOf(ending);
  }

  private async send(route: string, init: RequestInit): Promise<Response> {
    const headers = { Authorization: `Bearer ${await this.session.bearer()}` };
    const url = `/api/workspaces/${this.workspaceId}/v1/${route}`;
    const response = await fetch(url, { ...init, headers }).catch((cause: unknown) => {
      throw new Error(CONNECTION_FAILED, { cause });
    });
    if (response.ok) return response;
    const { status } = response;
    const { error } = (await response.json().catch(() => ({}))) as Completion;
    if (error === undefined) throw new Error(`The chat gateway answered HTTP ${status}.`);
    // Skillog's own refusals keep their codes here, so that a notice can offer to sign in again.
    throw new SkillogError({ type: '', title: '', status, code: error.code as ErrorCode, detail: reasonOf(error) });
  }
}

/** Yields the data of each event. Safari cannot iterate over a stream, so this uses a reader. */
async function* eventsOf(response: Response): AsyncGenerator<string> {
  const events: string[] = [];
  const parser = createParser({ onEvent: ({ data }) => events.push(data) });
  const reader = response.body?.pipeThrough(new TextDecoderStream()).getReader();
  for (;;) {
    const piece = await reader?.read().catch((cause: unknown) => {
      throw new Error(`${CUT_SHORT}. ${CONNECTION_FAILED}`, { cause });
    });
    if (piece?.value === undefined) return;
    parser.feed(piece.value);
    yield* events.splice(0).filter((data) => data !== '[DONE]');
  }
}

const textOf = (content: Content | undefined): string =>
  Array.isArray(content) ? content.map(({ text }) => text ?? '').join('') : (content ?? '');

/** The gateway's advice names a flag or a variable of the server, which means nothing in the console. */
const reasonOf = ({ message }: Failure): string => message.replace(/Ask the operator to .*$/, 'Tell the operator.');

interface Ending {
  isStreamed: boolean;
  /** The finish reason, or '' if none came. */
  reason: string;
  isRefused: boolean;
  hasText: boolean;
}

function shortfallOf({ isStreamed, reason, isRefused, hasText }: Ending): string | undefined {
  if (isRefused) return 'The LLM refused to answer.';
  if (reason === 'length') return `${CUT_SHORT}: the LLM reached its length limit.`;
  if (reason === 'content_filter') return `${CUT_SHORT} by the LLM server’s content filter.`;
  if (!FINISHED.test(reason)) return `${CUT_SHORT} before the LLM had finished.`;
  if (!hasText) return 'The LLM’s reply is empty.';
  return isStreamed ? undefined : 'The reply was not streamed: the LLM server sent it in one piece.';
}
