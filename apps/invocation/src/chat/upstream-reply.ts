import type { IncomingMessage } from 'node:http';
import { createParser } from 'eventsource-parser';
import { type JsonObject, Refusal } from '#api';
import { isList, isObject, parseExactly } from './exact-json.js';
import type { KeyRedactor } from './key-redactor.js';
import { StreamProgress } from './stream-progress.js';
import { badReply, reported, reportedInSuccess, type UpstreamError } from './upstream-error.js';

/** The limit for a whole reply, and for each event of a stream. */
const MAX_REPLY_CHARACTERS = 32 * 1024 * 1024;

export type StreamEvent = JsonObject | 'keep-alive';

/** One part of a stream of server-sent events, before its JSON is read. */
interface Frame {
  kind: 'data' | 'error' | 'comment';
  text: string;
}

const tooLong = () => badReply(`is over ${MAX_REPLY_CHARACTERS} characters long`);

/** Servers report errors inside a 200 too: as `error`, as vLLM's `"object": "error"`, or on one choice. */
function errorIn(body: unknown): unknown {
  if (!isObject(body)) return undefined;
  if (body.error || body.object === 'error') return body;
  return isList(body.choices) ? body.choices.find((choice) => isObject(choice) && choice.error) : undefined;
}

/** What the model server answers, with its key hidden. Any fault in it is thrown as an `UpstreamError`. */
export class UpstreamReply {
  constructor(
    private readonly response: IncomingMessage,
    private readonly redactor: KeyRedactor,
    private readonly lost: (error: Error) => UpstreamError,
  ) {}

  /** A server may ignore `stream`, or label its stream wrongly. */
  isStream(wasAsked: boolean): boolean {
    const type = this.response.headers['content-type'] ?? '';
    return /^text\/event-stream/i.test(type) || (wasAsked && !/^application\/json/i.test(type));
  }

  async requireSuccess(): Promise<void> {
    const { statusCode = 0, headers } = this.response;
    if (statusCode >= 200 && statusCode < 300) return;
    throw reported(statusCode, parse(await this.text()), this.redactor, headers['retry-after']);
  }

  async json(): Promise<JsonObject> {
    return this.objectOf(await this.text());
  }

  /**
   * The events of a stream. It ends without an error only if the answer is whole. It reads on only when asked for more,
   * so a slow caller slows the model server.
   */
  async *events(): AsyncGenerator<StreamEvent> {
    const progress = new StreamProgress();
    for await (const { kind, text } of this.frames()) {
      if (kind === 'error') throw reportedInSuccess(parse(text) ?? text, this.redactor);
      if (kind === 'comment') yield 'keep-alive';
      else if (text === '[DONE]') break;
      else if (text !== '') {
        const chunk = this.objectOf(text);
        progress.note(chunk);
        yield chunk;
      }
    }
    progress.requireWhole();
  }

  private async *frames(): AsyncGenerator<Frame> {
    const frames: Frame[] = [];
    const parser = createParser({
      maxBufferSize: MAX_REPLY_CHARACTERS,
      onComment: (text) => frames.push({ kind: 'comment', text }),
      onEvent: ({ event, data }) => frames.push({ kind: event === 'error' ? 'error' : 'data', text: data.trim() }),
      onError: ({ type, field, value = '', line = '' }) => {
        if (type === 'max-buffer-size-exceeded') throw tooLong();
        // Neither is valid in an event stream: llama.cpp writes `error: {…}`, and some proxies a bare JSON error.
        if (field === 'error') frames.push({ kind: 'error', text: value });
        else if (field === '{"error"') frames.push({ kind: 'error', text: line });
      },
    });
    for await (const piece of this.pieces()) {
      parser.feed(piece);
      yield* frames.splice(0);
    }
    // The last event may lack its blank line.
    parser.feed('\n\n');
    yield* frames;
  }

  private objectOf(text: string): JsonObject {
    const body = parse(text);
    const error = errorIn(body);
    if (error) throw reportedInSuccess(error, this.redactor);
    const redacted = this.redactor.inReply(body);
    if (isObject(redacted)) return redacted;
    throw badReply('is not a JSON object that Skillog can read');
  }

  private async text(): Promise<string> {
    let text = '';
    for await (const piece of this.pieces()) {
      text += piece;
      if (text.length > MAX_REPLY_CHARACTERS) throw tooLong();
    }
    return text;
  }

  private async *pieces(): AsyncGenerator<string> {
    const decoder = new TextDecoder();
    try {
      for await (const bytes of this.response) yield decoder.decode(bytes as Buffer, { stream: true });
    } catch (error) {
      throw this.lost(error as Error);
    }
  }
}

/** JSON past the limits is the server's fault here, and not the caller's. */
function parse(text: string): unknown {
  try {
    return parseExactly(text);
  } catch (error) {
    if (error instanceof Refusal) return undefined;
    throw error;
  }
}
