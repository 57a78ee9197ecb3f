import { type JsonObject, Refusal } from '#api';
import { type Masker, type KeyContext, contextOfKey, contextUnder, secretKindOfKey, NO_KEY } from '#dlp';
import { digitsOf, isList, isObject, isText, parseExactly } from '../exact-json.js';
import type { OwnText } from '../reply/restorable.js';
import { isBase64, isDataUrl, maskBase64File, maskDataUrl, maskDataUrlsIn } from './inline-files.js';
import { maskArguments, maskJson } from './mask-json.js';
import type { Field, ObjectField, Treatment } from './protocol-fields.js';

/** Who wrote a part of a request. A `program` is a tool, whose results are often JSON. */
export type Author = 'caller' | 'program' | 'model';

/** A name such as `max_results`, a schema's reference to one, or the number of a token. */
const IDENTIFIER = /^(?:(?:#\/(?:\$defs|definitions)\/)?[a-z][A-Za-z_]{0,63}|\d{1,6})$/;
/** A shorter number can be a value only as a PIN or a password. */
const MIN_TELLING_DIGITS = 7;
/** A URL that a model server fetches. */
const REMOTE_URL = /^(?:https?|gs|s3|file):\/\/.+$/i;
const UNLISTED: ObjectField = { fields: {} };

/** Copies the parts of a chat request with their values masked, as `protocol-fields.ts` prescribes. */
export class FieldMasker {
  /** What the caller and their tools wrote, as masked. It decides which masks a reply may have restored. */
  readonly ownTexts: OwnText[] = [];
  private author: Author = 'caller';

  constructor(
    private readonly masker: Masker,
    private readonly pseudonymOf: (id: string) => string,
  ) {}

  /** Masks what `author` wrote. */
  from<T>(author: Author, mask: () => T): T {
    this.author = author;
    try {
      return author === 'model' ? this.masker.inReply(mask) : mask();
    } finally {
      this.author = 'caller';
    }
  }

  mask(value: unknown, field: Field, place = NO_KEY, owner: JsonObject = {}): unknown {
    while (typeof field === 'function') field = field(value);
    if (isList(value)) {
      const item = Array.isArray(field) ? field[0] : 'data';
      return value.map((each) => this.mask(each, item, place));
    }
    if (isObject(value)) {
      const listed = typeof field === 'object' && 'fields' in field ? field : UNLISTED;
      // `fromEntries` defines own properties, so `__proto__` is a key like any other.
      return Object.fromEntries(Object.keys(value).map((name) => this.maskEntry(value, name, listed, place)));
    }
    const text = isText(value) ? value : digitsOf(value);
    if (text === undefined) return value;
    // A setting such as `num_ctx: 1024` stays, even if a message has that PIN.
    const isSmallNumber = !isText(value) && text.length < MIN_TELLING_DIGITS;
    if (isSmallNumber && place.mayBeCode && !secretKindOfKey(place.key)) return value;
    const masked = this.maskScalar(text, typeof field === 'string' ? field : 'data', place, owner);
    // A number becomes a string only if it is masked.
    return masked === text ? value : masked;
  }

  /** One field of an object, as its name and its value. */
  maskEntry(owner: JsonObject, name: string, { fields, others }: ObjectField, place = NO_KEY): [string, unknown] {
    const listed = Object.hasOwn(fields, name) ? fields[name] : undefined;
    if (listed) return [name, this.mask(owner[name], listed, place, owner)];
    return [
      this.maskScalar(name, others?.name ?? 'data', contextOfKey(place), owner),
      this.mask(owner[name], others?.value ?? 'data', contextUnder(name, place), owner),
    ];
  }

  private maskScalar(text: string, treatment: Treatment, place: KeyContext, owner: JsonObject): string {
    switch (treatment) {
      case 'keep':
        return text;
      case 'data':
        return this.maskText(text, place);
      case 'text':
        return this.maskText(text, { ...NO_KEY, mayBeCode: place.mayBeCode });
      case 'json':
        return this.note(maskArguments(maskDataUrlsIn(text, this.maskFile), this.masker), true);
      case 'identifier':
        return IDENTIFIER.test(text) ? text : this.maskScalar(text, 'text', place, owner);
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

  /** `file` is the object that describes the attachment, if it can be text. */
  private maskAttachment(text: string, file: JsonObject | undefined): string {
    if (isDataUrl(text)) return maskDataUrl(text, this.maskFile, file);
    if (isBase64(text)) return file ? maskBase64File(text, this.maskFile, file) : text;
    if (!REMOTE_URL.test(text)) return this.maskFile(text);
    // A mask would break the URL, so it is only checked for blocked types.
    this.masker.holdsValue(text);
    return text;
  }

  private readonly maskFile = (content: string) => this.note(this.masker.maskText(content));

  private maskText(given: string, place = NO_KEY): string {
    if (isDataUrl(given)) return maskDataUrl(given, this.maskFile);
    const text = maskDataUrlsIn(given, this.maskFile);
    // Programs write JSON, whose escapes could hide a value. What a person typed is read as it stands.
    if (this.author !== 'caller' && isEscapedJson(text)) return this.note(maskJson(text, this.masker), true);
    return this.note(this.masker.maskText(text, place));
  }

  private note(text: string, isJson = false): string {
    if (this.author !== 'model') this.ownTexts.push({ text, isJson, isFromTool: this.author === 'program' });
    return text;
  }
}

function isEscapedJson(text: string): boolean {
  try {
    return /^\s*[{[]/.test(text) && text.includes('\\') && parseExactly(text) !== undefined;
  } catch (error) {
    // Text that only starts like JSON can pass its limits: each colour code of a terminal opens a bracket.
    if (error instanceof Refusal) return false;
    throw error;
  }
}
