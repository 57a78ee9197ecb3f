import { isList, isObject, isText } from './exact-json.js';

/** A reply is honest text, which shares no stretch this long with a key by chance. */
const STRETCH_IN_REPLY = 12;
const STRETCH_IN_ERROR = 6;
/** As in `sk-a***wxyz`. */
const ABBREVIATED_END = 4;

const COVER = '[redacted]';

const literal = (text: string) => text.replace(/\W/g, '\\$&');

const stretchesOf = (key: string, length: number) =>
  Array.from({ length: Math.max(key.length - length + 1, 0) }, (_, start) => key.slice(start, start + length));

/** Hides the upstream key, and parts of it, where the model server echoes it. */
export class KeyCover {
  private readonly inReplies: RegExp | undefined;
  private readonly inErrors: RegExp | undefined;

  constructor(key: string | undefined) {
    if (key === undefined) return;
    const patternOf = (starts: string[]) => new RegExp(`(?:${starts.join('|')})[${literal(key)}]*`, 'g');
    const long = stretchesOf(key, STRETCH_IN_REPLY);
    // A key may be made of words, which an error can use too.
    const short = stretchesOf(key, STRETCH_IN_ERROR).filter((stretch) => /[^a-z]/.test(stretch));
    const [head, tail] = [literal(key.slice(0, ABBREVIATED_END)), literal(key.slice(-ABBREVIATED_END))];
    const abbreviated = [`${head}(?=[^\\s]{0,2}(?:[*…]|\\.\\.))`, `(?<![a-z])${tail}(?!\\w)`];
    this.inReplies = long.length > 0 ? patternOf(long.map(literal)) : undefined;
    this.inErrors = patternOf([...[key, ...long, ...short].map(literal), ...abbreviated]);
  }

  readonly inError = (text: string): string => (this.inErrors ? text.replace(this.inErrors, COVER) : text);

  inReply(value: unknown): unknown {
    if (this.inReplies === undefined) return value;
    if (isText(value)) return value.replace(this.inReplies, COVER);
    if (isList(value)) return value.map((item) => this.inReply(item));
    if (!isObject(value)) return value;
    return Object.fromEntries(Object.entries(value).map(([key, field]) => [this.inReply(key), this.inReply(field)]));
  }
}
