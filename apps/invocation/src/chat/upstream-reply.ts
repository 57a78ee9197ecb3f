import type { IncomingMessage } from 'node:http';
import { createParser } from 'eventsource-parser';
import { type JsonObject, Refusal } from '#api';
import { isObject, parseExactly } from './exact-json.js';
import type { KeyCover } from './key-cover.js';
import { badReply, reported, type UpstreamError } from './upstream-error.js';

/** For a whole reply, or for one event of a stream. */
const MAX_REPLY_CHARACTERS = 32 * 1024 * 1024;

export type StreamEvent = JsonObject | 'keep-alive' | 'done';

const tooLong = () => badReply(`is over ${MAX_REPLY_CHARACTERS} characters long`);

/** What the model server answers, with its key hidden. Any fault in it is thrown as an `UpstreamError`. */
export class UpstreamReply {
  constructor(
    private readonly response: IncomingMessage,
    private readonly cover: KeyCover,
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
    throw reported(statusCode, parse(await this.text()), this.cover.inError, headers['retry-after']);
  }

  async json(): Promise<JsonObject> {
    return this.objectOf(await this.text());
  }

  /** Reads on only when asked for more, so a slow caller slows the model server. */
  async *events(): AsyncGenerator<StreamEvent> {
    const pending: (() => StreamEvent)[] = [];
    const parser = createParser({
      maxBufferSize: MAX_REPLY_CHARACTERS,
      onComment: () => pending.push(() => 'keep-alive'),
      onEvent: ({ event, data }) => {
        if (data.trim() === '[DONE]') pending.push(() => 'done');
        else if (data.trim() !== '') pending.push(() => this.objectOf(data, event === 'error'));
      },
      onError: ({ type }) => {
        if (type === 'max-buffer-size-exceeded') throw tooLong();
      },
    });
    // The last event may lack its blank line.
    for (const source of [this.pieces(), ['\n\n']]) {
      for await (const piece of source) {
        parser.feed(piece);
        for (const read of pending.splice(0)) yield read();
      }
    }
  }

  private objectOf(text: string, isError = false): JsonObject {
    const body = parse(text);
    if (isError || (isObject(body) && (body.error || body.object === 'error'))) {
      throw reported(502, body ?? text, this.cover.inError);
    }
    const covered = this.cover.inReply(body);
    if (isObject(covered)) return covered;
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
