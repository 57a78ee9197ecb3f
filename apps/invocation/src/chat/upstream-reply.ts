import type { IncomingMessage } from 'node:http';
import { createParser } from 'eventsource-parser';
import { type JsonObject, Refusal } from '#api';
import { isList, isObject } from '#contract';
import { parseExactly } from './exact-json.js';
import type { KeyRedactor } from './key-redactor.js';
import { badReply, type UpstreamError, upstreamErrorIn, upstreamErrorOf } from './upstream-error.js';

/** The limit for a whole reply, and for each event of a stream. */
const MAX_REPLY_CHARACTERS = 32 * 1024 * 1024;

export type StreamEvent = JsonObject | 'keep-alive';

/** One part of a stream of server-sent events, before its JSON is read. */
interface Frame {
  kind: 'data' | 'error' | 'comment';
  text: string;
}

const tooLong = () => badReply(`is over ${MAX_REPLY_CHARACTERS} characters long`);

/** Finds an error inside a 200: as `error`, as vLLM's `"object": "error"`, or on one choice. */
function errorIn(body: unknown): unknown {
  if (!isObject(body)) return undefined;
  if (body.error || body.object === 'error') return body;
  return isList(body.choices) ? body.choices.find((choice) => isObject(choice) && choice.error) : undefined;
}

/** The LLM server's response, with keys redacted. Every fault is thrown as an `UpstreamError`. */
export class UpstreamReply {
  constructor(
    private readonly response: IncomingMessage,
    private readonly redactor: KeyRedactor,
    private readonly connectionError: (error: Error) => UpstreamError,
  ) {}

  /** Whether to read the body as a stream. A server may ignore `stream`, or send the wrong type. */
  isStream(wasAsked: boolean): boolean {
    const type = this.response.headers['content-type'] ?? '';
    return /^text\/event-stream/i.test(type) || (wasAsked && !/^application\/json/i.test(type));
  }

  async requireSuccess(): Promise<void> {
    const { statusCode = 0, headers } = this.response;
    if (statusCode >= 200 && statusCode < 300) return;
    throw upstreamErrorOf(statusCode, parse(await this.text()), this.redactor, headers['retry-after']);
  }

  async json(): Promise<JsonObject> {
    return this.objectOf(await this.text());
  }

  /**
   * Yields the events of a stream, and throws if it ends before the answer is complete. It reads
   * only on demand, so a slow caller slows the LLM server and nothing piles up here.
   */
  async *events(): AsyncGenerator<StreamEvent> {
    const progress = new StreamProgress();
    for await (const { kind, text } of this.frames()) {
      if (kind === 'error') throw upstreamErrorIn(parse(text) ?? text, this.redactor);
      if (kind === 'comment') yield 'keep-alive';
      else if (text === '[DONE]') break;
      else if (text !== '') {
        const chunk = this.objectOf(text);
        progress.record(chunk);
        yield chunk;
      }
    }
    progress.requireComplete();
  }

  private async *frames(): AsyncGenerator<Frame> {
    const frames: Frame[] = [];
    const parser = createParser({
      maxBufferSize: MAX_REPLY_CHARACTERS,
      onComment: (text) => frames.push({ kind: 'comment', text }),
      onEvent: ({ event, data }) => frames.push({ kind: event === 'error' ? 'error' : 'data', text: data.trim() }),
      onError: ({ type, field, value = '', line = '' }) => {
        if (type === 'max-buffer-size-exceeded') throw tooLong();
        // Against the standard, llama.cpp writes `error: {…}`, and some proxies a bare JSON error.
        if (field === 'error') frames.push({ kind: 'error', text: value });
        else if (field === '{"error"') frames.push({ kind: 'error', text: line });
      },
    });
    for await (const piece of this.decodedChunks()) {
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
    if (error) throw upstreamErrorIn(error, this.redactor);
    const redacted = this.redactor.inReply(body);
    if (isObject(redacted)) return redacted;
    throw badReply('is not a JSON object that Skillog can read');
  }

  private async text(): Promise<string> {
    let text = '';
    for await (const piece of this.decodedChunks()) {
      text += piece;
      if (text.length > MAX_REPLY_CHARACTERS) throw tooLong();
    }
    return text;
  }

  private async *decodedChunks(): AsyncGenerator<string> {
    const decoder = new TextDecoder();
    try {
      for await (const bytes of this.response) yield decoder.decode(bytes as Buffer, { stream: true });
    } catch (error) {
      throw this.connectionError(error as Error);
    }
  }
}

/** JSON over the size limits counts as unreadable here. A `Refusal` would blame the caller. */
function parse(text: string): unknown {
  try {
    return parseExactly(text);
  } catch (error) {
    if (error instanceof Refusal) return undefined;
    throw error;
  }
}

/** Limits the memory that one stream uses. OpenAI's own limit for `n` is 128. */
const MAX_CHOICES = 4096;

/**
 * Detects a stream that was cut short. `[DONE]` proves nothing, because servers and proxies also
 * send it after a failure. A stream is complete when it has at least one choice, and every choice
 * has had a finish reason.
 */
class StreamProgress {
  private readonly begun = new Set<number>();
  private readonly finished = new Set<number>();

  record({ choices }: JsonObject): void {
    for (const choice of isList(choices) ? choices.filter(isObject) : []) {
      const index = typeof choice.index === 'number' ? choice.index : 0;
      this.begun.add(index);
      if (this.begun.size > MAX_CHOICES) throw badReply(`has over ${MAX_CHOICES} choices`);
      // Mistral and OpenRouter give a failed choice the reason `error`.
      if (choice.finish_reason && choice.finish_reason !== 'error') this.finished.add(index);
    }
  }

  requireComplete(): void {
    if (this.begun.size === 0) throw badReply('holds no answer');
    if (this.finished.size < this.begun.size) throw badReply('ended before the answer was finished');
  }
}
