import { isUtf8 } from 'node:buffer';
import { unescape } from 'node:querystring';
import { type JsonObject, Refusal } from '#api';
import { isText } from '../exact-json.js';

type Mask = (text: string) => string;

/** The start of a data URL up to its comma, as in `data:text/csv;charset=utf-8;base64,`. */
const DATA_URL_HEAD = /^data:[^,\n]{0,500};\s*base64\s*,\s*/i;
/** A data URL amid other text, as in a tool's JSON. */
const DATA_URL_IN_TEXT = /data:[\w/+.=;-]{0,200};base64,([A-Za-z\d+/]+={0,2})/g;
const CHARSET = /(?<=;\s*charset=)"?([\w-]+)"?/i;

const TEXT_TYPE = /^(?:text|message)\/|[/+-](?:json[l5]?|ndjson|xml|yaml|toml|csv|sql|sh|javascript)\s*(?:;|$)/i;
const TEXT_FILE_NAME = /\.(?:txt|text|md|csv|tsv|log|jsonl?|xml|html?|ya?ml|toml|ini|conf|env|sql|eml|vcf)$/i;
/** Excludes MPEG transport streams, because browsers give that type to TypeScript's `.ts` files. */
const BINARY_TYPE = /^(?:image|audio|video|font)\/(?!mp2t|vnd\.dlna\.mpeg-tts)|^application\/pdf/i;

/** Accepts standard and URL-safe base64, with line breaks and percent escapes. */
export const isBase64 = (text: string) => !/[^\w+/=%\r\n-]/.test(text);

/** True only for a base64 data URL. Any other kind is readable, and is masked as plain text. */
export function isDataUrl(text: string): boolean {
  const head = DATA_URL_HEAD.exec(text)?.[0];
  return head !== undefined && isBase64(text.slice(head.length));
}

/** Masks a data URL's file if it is text. `file` is the enclosing object, which may name it. */
export function maskDataUrl(url: string, mask: Mask, file: JsonObject = {}): string {
  const comma = url.indexOf(',');
  const [type, data] = [url.slice('data:'.length, comma), url.slice(comma + 1)];
  const masked = maskBase64File(data, mask, { ...file, media_type: type });
  // A parameter can hold a value too, as in `;name=ana@example.com.csv`.
  const parameters = type.replace(/(?<=;[^=;]*=)[^;]+/g, mask);
  return `${url.slice(0, 'data:'.length)}${masked === data ? parameters : parameters.replace(CHARSET, 'utf-8')},${masked}`;
}

/** Masks the data URLs inside a text. One that does not decode may be an example, and is kept. */
export function maskDataUrlsIn(text: string, mask: Mask): string {
  return text.replace(DATA_URL_IN_TEXT, (url, data: string) => {
    const bytes = Buffer.from(data, 'base64');
    return isUtf8(bytes) && !bytes.includes(0) && !/charset=(?!utf-8)/i.test(url) ? maskDataUrl(url, mask) : url;
  });
}

/** Masks a base64 file if it is text. A file that changes is encoded again as UTF-8. */
export function maskBase64File(data: string, mask: Mask, file: JsonObject): string {
  const type = [file.media_type, file.mediaType, file.mime_type, file.mimeType, file.format].find(isText) ?? '';
  const isDeclaredText = TEXT_TYPE.test(type) || (isText(file.filename) && TEXT_FILE_NAME.test(file.filename));
  if (!isDeclaredText && BINARY_TYPE.test(type)) return data;
  const bytes = Buffer.from(unescape(data), 'base64');
  // Clients send source code as `application/octet-stream`, or with no type at all.
  if (!isDeclaredText && (!isUtf8(bytes) || bytes.toString('latin1', 0, 5) === '%PDF-')) return data;
  const text = decode(bytes, CHARSET.exec(type)?.[1]);
  // UTF-16 without a byte order mark is often valid UTF-8, with a zero between any two letters.
  if (isDeclaredText && text.includes('\0')) throw unreadable();
  const masked = mask(text);
  return masked === text ? data : Buffer.from(masked).toString('base64');
}

function decode(bytes: Buffer, charset = 'utf-8'): string {
  try {
    return new TextDecoder(charset, { fatal: true, ignoreBOM: true }).decode(bytes);
  } catch {
    throw unreadable();
  }
}

function unreadable(): Refusal {
  const detail = 'An attached text file is not in UTF-8 or the charset that it names, so it cannot be masked.';
  return new Refusal('invalid_request', `${detail} Save it as UTF-8.`);
}
