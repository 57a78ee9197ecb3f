import type { JsonObject } from '#api';
import { type Masker, type Place, placeOfKey, placeUnder, UNDER_NO_KEY } from '#dlp';
import { digitsOf, isList, isObject, isText, parseExactly } from '../exact-json.js';
import type { OwnText } from '../reply/restorable.js';
import { isBase64, isDataUrl, maskBase64File, maskDataUrl } from './inline-files.js';
import { maskJson } from './mask-json.js';
import type { Field, ObjectField, Treatment } from './protocol-fields.js';

/** Who wrote a part of a request. A `program` is a tool, whose results are often JSON. */
export type Author = 'caller' | 'program' | 'model';

const IDENTIFIER = /^[a-z][A-Za-z_]{0,63}$/;
/** A URL that a model server fetches. */
const REMOTE_URL = /^(?:https?|gs|s3|file):\/\/\S+$/i;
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

  mask(value: unknown, field: Field, place = UNDER_NO_KEY, owner: JsonObject = {}): unknown {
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
    const masked = this.maskScalar(text, typeof field === 'string' ? field : 'data', place, owner);
    // A number becomes a string only if it is masked.
    return masked === text ? value : masked;
  }

  /** One field of an object, as its name and its value. */
  maskEntry(owner: JsonObject, name: string, { fields, others }: ObjectField, place = UNDER_NO_KEY): [string, unknown] {
    const listed = Object.hasOwn(fields, name) ? fields[name] : undefined;
    if (listed) return [name, this.mask(owner[name], listed, place, owner)];
    return [
      this.maskScalar(name, others?.name ?? 'data', placeOfKey(place), owner),
      this.mask(owner[name], others?.value ?? 'data', placeUnder(name, place), owner),
    ];
  }

  private maskScalar(text: string, treatment: Treatment, place: Place, owner: JsonObject): string {
    switch (treatment) {
      case 'keep':
        return text;
      case 'data':
        return this.maskText(text, place);
      case 'text':
        return this.maskText(text);
      case 'json':
        return this.note(maskJson(text, this.masker), true);
      case 'identifier':
        return IDENTIFIER.test(text) ? text : this.maskText(text);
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
    const mask = (content: string) => this.note(this.masker.maskText(content));
    if (isDataUrl(text)) return maskDataUrl(text, mask, file);
    if (isBase64(text)) return file ? maskBase64File(text, mask, file) : text;
    if (!REMOTE_URL.test(text)) return mask(text);
    // A mask would break the URL, so it is only checked for blocked types.
    this.masker.holdsValue(text);
    return text;
  }

  private maskText(text: string, place = UNDER_NO_KEY): string {
    if (isDataUrl(text)) return maskDataUrl(text, (content) => this.note(this.masker.maskText(content)));
    // Programs write JSON, whose escapes could hide a value. What a person typed is read as it stands.
    if (this.author !== 'caller' && isEscapedJson(text)) return this.note(maskJson(text, this.masker), true);
    return this.note(this.masker.maskText(text, place));
  }

  private note(text: string, isJson = false): string {
    if (this.author !== 'model') this.ownTexts.push({ text, isJson });
    return text;
  }
}

const isEscapedJson = (text: string) =>
  /^\s*[{[]/.test(text) && text.includes('\\') && parseExactly(text) !== undefined;
