import { setImmediate } from 'node:timers/promises';
import { type JsonObject, type Mask, Refusal } from '#api';
import { runCall } from '#call';
import { type Masker, masksIn } from '#dlp';
import type { CallableSkills, SkillRow } from '#domain';
import { callOf } from '../calls/calls.js';
import { isList, isObject, isText, mapFields, parseExactly, stringifyExactly } from './exact-json.js';
import { jsonTokensOf } from './json-tokens.js';
import { maskJson } from './mask-json.js';
import { rewriteMessage } from './message-texts.js';
import type { ChatRequest } from './request.js';

/** For all the calls of a conversation together: a short command can stand for a long template. */
export const MAX_COMPILED_CHARACTERS = 32 * 1024 * 1024;
/** Each one is a scan of its own, so many tiny ones cost far more than their size. */
export const MAX_TEXTS = 200_000;

/** After this long, other requests get a turn before the next message. */
const SLICE_MS = 10;

/** What the user has just sent. `skill` is undefined for an ordinary message. */
interface Turn {
  skill: SkillRow | undefined;
  masks: Mask[];
}

interface Prepared {
  message: JsonObject;
  skill?: SkillRow;
}

const isToolResult = ({ role }: JsonObject) => role === 'tool' || role === 'function';

/** Turns a request into the one that a model may see: its calls compiled, and all its text masked. */
export class Conversation {
  private compiledCharacters = 0;
  private texts = 0;
  private workingSince = performance.now();

  constructor(
    private readonly skills: CallableSkills,
    private readonly masker: Masker,
  ) {}

  /** There is no `turn` while a tool loop goes on, since the request that began it had that turn. */
  async prepare(request: ChatRequest): Promise<{ body: string; turn: Turn | undefined }> {
    const latest = request.messages.findLastIndex(({ role }) => role === 'user');
    const first = await this.pass(request, latest);
    const { prepared, prediction } = this.masker.needsSecondPass ? await this.pass(request, latest) : first;
    const body = stringifyExactly({ ...request, messages: prepared.map(({ message }) => message), prediction });

    const last = prepared[latest];
    if (last === undefined || request.messages.slice(latest).some(isToolResult)) return { body, turn: undefined };
    const own = new Set(masksIn(JSON.stringify(last.message), this.masker.originals));
    return { body, turn: { skill: last.skill, masks: this.masker.masks.filter(({ mask }) => own.has(mask)) } };
  }

  private async pass({ messages, prediction }: ChatRequest, latest: number) {
    this.compiledCharacters = this.texts = 0;
    const prepared: Prepared[] = [];
    for (const [i, message] of messages.entries()) {
      prepared.push(this.prepareAt(i, message, i === latest));
      if (performance.now() - this.workingSince < SLICE_MS) continue;
      await setImmediate();
      this.workingSince = performance.now();
    }
    return { prepared, prediction: this.mask(prediction, false) };
  }

  /** A model that makes up a card number must not end the conversation. For the rest, the user learns what to remove. */
  private prepareAt(index: number, message: JsonObject, isLatest: boolean): Prepared {
    const prepare = () => this.prepareMessage(message, isLatest);
    try {
      return message.role === 'assistant' ? this.masker.withoutBlocking(prepare) : prepare();
    } catch (error) {
      if (!(error instanceof Refusal) || error.code !== 'dlp_blocked') throw error;
      const errors = [{ path: `messages[${index}]`, message: error.message }];
      const detail = isLatest ? error.message : `${error.message} It is in message ${index + 1} of this conversation.`;
      throw new Refusal(error.code, detail, { ...error.particulars, errors });
    }
  }

  private prepareMessage(message: JsonObject, isLatest: boolean): Prepared {
    const { role, content } = message;
    const parts = isList(content) ? content : [content];
    const first = parts.findIndex((part) => textOf(part) !== undefined);
    const text = role === 'user' ? textOf(parts[first]) : undefined;
    const call = text === undefined ? undefined : this.compile(text, isLatest);

    const mask = (value: unknown) => this.mask(value, role === 'assistant' || isToolResult(message));
    const maskField = (key: string, value: unknown) => (mask({ [key]: value }) as JsonObject)[key];
    const withEntry = (entry: string) => {
      if (!isList(content)) return isObject(content) ? { type: 'text', text: entry } : entry;
      return content.map((part, i) => {
        if (i !== first) return mask(part);
        return isObject(part)
          ? mapFields(part, (value, key) => (key === 'text' ? entry : maskField(key, value)))
          : entry;
      });
    };
    const masked = mapFields(message, (value, key) => {
      if (key === 'content' && call) return withEntry(call.entry);
      return key === 'name' && isText(value) && !isToolResult(message) ? this.maskName(value) : maskField(key, value);
    });
    return { message: masked, skill: call?.skill };
  }

  /** A user cannot mend an earlier message, so one that is refused goes on as text. A blocked value is refused there. */
  private compile(message: string, isLatest: boolean): { skill: SkillRow; entry: string } | undefined {
    const call = callOf(this.skills, { message });
    if (call === undefined) return undefined;
    let entry: string;
    try {
      entry = runCall(call.skill, { message, args: call.args }, this.masker).context.content;
    } catch (error) {
      if (isLatest || !(error instanceof Refusal)) throw error;
      return undefined;
    }
    this.compiledCharacters += entry.length;
    if (this.compiledCharacters <= MAX_COMPILED_CHARACTERS) return { skill: call.skill, entry };
    const detail = `The calls of this conversation compile to over ${MAX_COMPILED_CHARACTERS} characters. Start a new one.`;
    throw new Refusal('too_large', detail);
  }

  /** Programs write JSON, whose escapes could hide a value. What a person typed is read as it stands. */
  private mask(value: unknown, isFromProgram: boolean): unknown {
    return rewriteMessage(value, (text, { isJson }) => {
      this.countText();
      if (!isJson && !(isFromProgram && isEscapedJson(text))) return this.masker.maskText(text);
      for (const tokens = jsonTokensOf(text); !tokens.next().done;) this.countText();
      return maskJson(text, this.masker);
    });
  }

  private countText(): void {
    if (++this.texts <= MAX_TEXTS) return;
    throw new Refusal('too_large', `The messages hold over ${MAX_TEXTS} separate texts and JSON values. Send less.`);
  }

  /** Servers allow no brackets in a participant's name. */
  private maskName(name: string): string {
    const masked = this.masker.maskText(name);
    return masked === name ? name : masked.replace(/[[\]]/g, '');
  }
}

function textOf(part: unknown): string | undefined {
  if (isText(part)) return part;
  return isObject(part) && isText(part.text) ? part.text : undefined;
}

const isEscapedJson = (text: string) =>
  /^\s*[{[]/.test(text) && text.includes('\\') && parseExactly(text) !== undefined;
