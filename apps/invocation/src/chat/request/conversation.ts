import { type JsonObject, Refusal } from '#api';
import { type CalledSkill, type CallResult, runCall } from '#call';
import { isList, isObject } from '#contract';
import { type KeyContext, type Masker, masksIn, NO_KEY, OverLimit } from '#dlp';
import { digitsOf, stringifyExactly } from '../exact-json.js';
import { type RestoreContext, restoreContextOf } from '../reply/restore-context.js';
import { type Command, commandsIn, nameOf, partsOf } from './commands.js';
import { FieldMasker } from './field-masker.js';
import { fieldOfMessage, isToolResult, PART, REQUEST } from './protocol-fields.js';
import type { ChatRequest } from './request.js';
import { type MaskedPart, withoutStaleReasoning } from './signed-reasoning.js';

/** Fields that are the same in every turn. Masking them first keeps their masks' numbers. */
const PREAMBLE = ['system', 'instructions', 'tools', 'functions'];

/** Fields outside the messages hold settings and tool definitions, so they are scanned as code. */
const SETTINGS_CONTEXT: KeyContext = { ...NO_KEY, mayBeCode: true };

/** The user's newest message, for metrics. `command` names the skill that it calls, if any. */
export interface Turn {
  command: string | undefined;
  masks: string[];
}

export interface Prepared {
  /** The request for the LLM server, as JSON. */
  body: string;
  restoreContext: RestoreContext;
  /** Undefined during a tool loop, because the request that began the loop reported the turn. */
  turn: Turn | undefined;
}

interface Call {
  command: Command;
  result: CallResult;
}

/** Turns a request into one that an LLM may see, with calls compiled and all text masked. */
export class Conversation {
  private readonly latest: number;

  /** `skills` holds the skills that the request's commands call, keyed by `nameOf`. */
  constructor(
    private readonly request: ChatRequest,
    private readonly skills: ReadonlyMap<string, CalledSkill>,
    private readonly masker: Masker,
    private readonly pseudonymOf: (id: string) => string,
  ) {
    this.latest = request.messages.findLastIndex(({ role }) => role === 'user');
  }

  prepare(restoreInUrls: string[]): Prepared {
    const { request, masker, latest } = this;
    const { firstPass, result } = masker.maskWhole(() => this.maskOnce());
    const { originals, workload } = masker;

    const messages = withoutStaleReasoning(request.messages, firstPass.parts, result.parts, originals);
    const fields = Object.keys(request).map((name) => result.fields.get(name) ?? [name, messages]);

    const isNewTurn = latest >= 0 && !request.messages.slice(latest).some(isToolResult);
    const call = result.calls.get(latest);
    const turnOf = () => ({
      command: call && nameOf(call.command),
      masks: masksIn(JSON.stringify(messages[latest]), originals),
    });
    const compiled = Array.from(result.calls.values(), (each) => each.result.context.content);
    return {
      body: stringifyExactly(Object.fromEntries(fields)),
      restoreContext: restoreContextOf({
        originals,
        callerTexts: result.callerTexts,
        compiled,
        restoreInUrls,
        workload,
      }),
      turn: isNewTurn ? turnOf() : undefined,
    };
  }

  /** The messages as `prepare` sends them, and the call in the user's newest one. */
  stages(): { messages: JsonObject[]; call: Call | undefined } {
    const { parts, calls } = this.masker.maskWhole(() => this.maskOnce()).result;
    return { messages: parts.slice(1).map(({ value }) => value), call: calls.get(this.latest) };
  }

  /**
   * Masks the whole request. `parts` is the preamble and then each message. `fields` maps the
   * original name of every other field to its masked name and value.
   */
  private maskOnce() {
    const { request, masker } = this;
    const fieldMasker = new FieldMasker(masker, this.pseudonymOf);
    const fields = new Map<string, [string, unknown]>();
    const maskFields = (names: string[]) => {
      for (const name of names) fields.set(name, maskField(fieldMasker, request, name));
    };
    const parts: MaskedPart[] = [];
    const addPart = (value: JsonObject) => parts.push({ value, masksSoFar: masker.originals.size });
    const calls = new Map<number, Call>();

    maskFields(PREAMBLE.filter((name) => name in request));
    addPart(Object.fromEntries(fields.values()));
    request.messages.forEach((message, i) => {
      const advice = i === this.latest ? '' : ` It is in message ${i + 1} of this conversation.`;
      withBlockedLocation(`messages[${i}]`, advice, () => {
        const call = this.compile(message, fieldMasker, i === this.latest);
        if (call) calls.set(i, call);
        addPart(maskMessage(fieldMasker, message, call));
      });
    });
    maskFields(Object.keys(request).filter((name) => name !== 'messages' && !fields.has(name)));
    return { parts, fields, calls, callerTexts: fieldMasker.callerTexts };
  }

  /**
   * Compiles the call in a message, if it has one. The user cannot correct an earlier message, so a
   * call that fails there is passed on as plain text. Masking that text still refuses a blocked
   * value.
   */
  private compile(message: JsonObject, { callerTexts }: FieldMasker, isLatest: boolean): Call | undefined {
    for (const command of commandsIn(message)) {
      const skill = this.skills.get(nameOf(command));
      if (skill === undefined) continue;
      try {
        const input = { message: command.message, args: { text: command.text } };
        const result = runCall(skill, input, this.masker);
        callerTexts.push({ text: result.maskedMessage ?? '', isJson: false });
        return { command, result };
      } catch (error) {
        if (isLatest || error instanceof OverLimit || !(error instanceof Refusal)) throw error;
        return undefined;
      }
    }
    return undefined;
  }
}

/** Masks a field of the request other than `messages`. */
function maskField(fieldMasker: FieldMasker, request: ChatRequest, name: string): [string, unknown] {
  const value = request[name];
  const isListed = Object.hasOwn(REQUEST.fields, name);
  // Each server has its own sampling settings, and a mask in place of a number fails the request.
  const isSetting = typeof value === 'boolean' || value === null || digitsOf(value) !== undefined;
  if (!isListed && isSetting && /^[a-z_]+$/.test(name)) return [name, value];
  // An unknown name could itself be the blocked value, so only a listed one is shown.
  const advice = isListed ? ` It is in the field ${name}.` : ' It is in a field outside the messages.';
  return withBlockedLocation(isListed ? name : '', advice, () =>
    fieldMasker.maskEntry(request, name, REQUEST, SETTINGS_CONTEXT),
  );
}

function maskMessage(fieldMasker: FieldMasker, message: JsonObject, call: Call | undefined): JsonObject {
  const field = fieldOfMessage(message);
  const author = message.role === 'assistant' ? 'llm' : isToolResult(message) ? 'tool' : 'caller';
  const maskEntry = (name: string): [string, unknown] =>
    name === 'content' && call
      ? [name, contentWithEntry(fieldMasker, message, call)]
      : fieldMasker.maskEntry(message, name, field);
  return fieldMasker.from(author, () => Object.fromEntries(Object.keys(message).map(maskEntry)));
}

/** A message's content with the context entry in place of the command, and all else masked. */
function contentWithEntry(fieldMasker: FieldMasker, message: JsonObject, { command, result }: Call): unknown {
  const parts = partsOf(message).map((part, i) => {
    const field = isObject(part) ? PART : 'text';
    if (i !== command.part) return fieldMasker.mask(part, field);
    const text = `${fieldMasker.mask(command.attachments, 'text') as string}${result.context.content}`;
    return isObject(part) ? { ...(fieldMasker.mask({ ...part, text: null }, field) as JsonObject), text } : text;
  });
  return isList(message.content) ? parts : parts[0];
}

/** Runs `mask`, and adds the location to a `dlp_blocked` error so the user knows what to remove. */
function withBlockedLocation<T>(path: string, advice: string, mask: () => T): T {
  try {
    return mask();
  } catch (error) {
    if (!(error instanceof Refusal) || error.code !== 'dlp_blocked') throw error;
    const errors = [{ path, message: error.message }];
    throw new Refusal(error.code, error.message + advice, { ...error.extensions, errors });
  }
}
