import { type JsonObject, Refusal } from '#api';
import { isList, isObject } from '#contract';
import { contextOfKey, contextUnder, type KeyContext, type Masker, NO_KEY, secretKindOfKey } from '#dlp';
import { digitsOf, isText, parseExactly } from '../exact-json.js';
import type { CallerText } from '../reply/restore-context.js';
import { isBase64, isDataUrl, maskBase64File, maskDataUrl, maskDataUrlsIn } from './inline-files.js';
import { maskArguments, maskJson } from './mask-json.js';
import type { Field, ObjectField, Treatment } from './protocol-fields.js';

/** Who wrote a part of a request. */
export type Author = 'caller' | 'tool' | 'llm';

/** Matches a name such as `max_results`, a `$ref` to one, or a token id in `logit_bias`. */
const IDENTIFIER = /^(?:(?:#\/(?:\$defs|definitions)\/)?[a-z][A-Za-z_]{0,63}|\d{1,6})$/;
/** A number with fewer digits is sensitive only as a PIN or a password. */
const MIN_SENSITIVE_DIGITS = 7;
/** A URL that the LLM server fetches by itself. */
const REMOTE_URL = /^(?:https?|gs|s3|file):\/\/.+$/i;
const UNLISTED: ObjectField = { fields: {} };

/** Copies the parts of a chat request, masked by the rules in `protocol-fields.ts`. */
export class FieldMasker {
  /** The masked texts of the caller and their tools, which decide what a reply may restore. */
  readonly callerTexts: CallerText[] = [];
  private author: Author = 'caller';

  constructor(
    private readonly masker: Masker,
    private readonly pseudonymOf: (id: string) => string,
  ) {}

  /** Runs `mask` with `author` as the author of every text that it masks. */
  from<T>(author: Author, mask: () => T): T {
    this.author = author;
    try {
      return author === 'llm' ? this.masker.inReply(mask) : mask();
    } finally {
      this.author = 'caller';
    }
  }

  mask(value: unknown, field: Field, context = NO_KEY, owner: JsonObject = {}): unknown {
    while (typeof field === 'function') field = field(value);
    if (isList(value)) {
      const item = Array.isArray(field) ? field[0] : 'data';
      return value.map((each) => this.mask(each, item, context));
    }
    if (isObject(value)) {
      const listed = typeof field === 'object' && 'fields' in field ? field : UNLISTED;
      // `fromEntries` defines own properties, so `__proto__` is a key like any other.
      return Object.fromEntries(Object.keys(value).map((name) => this.maskEntry(value, name, listed, context)));
    }
    const text = isText(value) ? value : digitsOf(value);
    if (text === undefined) return value;
    // A setting such as `num_ctx: 1024` is kept, even if 1024 was masked as a PIN in a message.
    const isSmallNumber = !isText(value) && text.length < MIN_SENSITIVE_DIGITS;
    if (isSmallNumber && context.mayBeCode && !secretKindOfKey(context.key)) return value;
    const masked = this.maskScalar(text, typeof field === 'string' ? field : 'data', context, owner);
    // A number becomes a string only if it is masked.
    return masked === text ? value : masked;
  }

  /** Masks one field of `owner`, and returns its masked name and value. */
  maskEntry(owner: JsonObject, name: string, { fields, others }: ObjectField, context = NO_KEY): [string, unknown] {
    const listed = Object.hasOwn(fields, name) ? fields[name] : undefined;
    if (listed) return [name, this.mask(owner[name], listed, context, owner)];
    return [
      this.maskScalar(name, others?.name ?? 'data', contextOfKey(context), owner),
      this.mask(owner[name], others?.value ?? 'data', contextUnder(name, context), owner),
    ];
  }

  private maskScalar(text: string, treatment: Treatment, context: KeyContext, owner: JsonObject): string {
    switch (treatment) {
      case 'keep':
        return text;
      case 'data':
        return this.maskText(text, context);
      case 'text':
        return this.maskText(text, { ...NO_KEY, mayBeCode: context.mayBeCode });
      case 'json':
        return this.record(maskArguments(maskDataUrlsIn(text, this.maskFile), this.masker), true);
      case 'identifier':
        return IDENTIFIER.test(text) ? text : this.maskScalar(text, 'text', context, owner);
      case 'participant': {
        const masked = this.maskText(text);
        return masked === text ? text : masked.replace(/[[\]]/g, '');
      }
      case 'userId':
        return this.masker.holdsValue(text) ? this.pseudonymOf(text) : text;
      case 'media':
      case 'file':
        return this.maskAttachment(text, treatment === 'file' ? owner : undefined);
    }
  }

  /** `file` is the object that describes the attachment, or undefined for media such as images. */
  private maskAttachment(text: string, file: JsonObject | undefined): string {
    if (isDataUrl(text)) return maskDataUrl(text, this.maskFile, file);
    if (isBase64(text)) return file ? maskBase64File(text, this.maskFile, file) : text;
    if (!REMOTE_URL.test(text)) return this.maskFile(text);
    // A mask would break the URL, so it is only checked for blocked types.
    this.masker.holdsValue(text);
    return text;
  }

  private readonly maskFile = (content: string) => this.record(this.masker.maskText(content));

  private maskText(given: string, context = NO_KEY): string {
    if (isDataUrl(given)) return maskDataUrl(given, this.maskFile);
    const text = maskDataUrlsIn(given, this.maskFile);
    // Tools and LLMs write JSON, whose escapes can hide a value. A person's text is read as typed.
    if (this.author !== 'caller' && isEscapedJson(text)) return this.record(maskJson(text, this.masker), true);
    return this.record(this.masker.maskText(text, context));
  }

  private record(text: string, isJson = false): string {
    if (this.author !== 'llm') this.callerTexts.push({ text, isJson, isFromTool: this.author === 'tool' });
    return text;
  }
}

function isEscapedJson(text: string): boolean {
  try {
    return /^\s*[{[]/.test(text) && text.includes('\\') && parseExactly(text) !== undefined;
  } catch (error) {
    // Other text can exceed the JSON depth limit, since each ANSI colour code opens a `[`.
    if (error instanceof Refusal) return false;
    throw error;
  }
}
