import { type DlpPolicy, type Mask, type MaskFinding, Refusal } from '#api';
import { type KeyContext, NO_KEY } from './detector.js';
import { secretKindOfKey } from './detectors/secret-names.js';
import { type Finding, mergeOverlaps } from './finding.js';
import { KnownValues } from './known-values.js';
import { LITERAL, maskShapesIn, Numbering, type Originals, typeOf } from './mask.js';
import { rewriteTexts } from './parameter-texts.js';
import { DEFAULT_POLICY } from './policy.js';
import { Recognition, type Recognized, type Unrecognized } from './recognition.js';
import { offsetIfScanned, type Rules, rulesOf, ScanCache } from './scan.js';
import { REQUEST_LIMITS, type WorkLimits, Workload } from './workload.js';

export interface MaskerOptions {
  /** A result of `checkPolicy`. Its compiled form is cached, so it must never be mutated. */
  policy?: DlpPolicy | undefined;
  /** The originals of an earlier request, whose numbering this one continues. */
  previous?: Originals | undefined;
  limits?: WorkLimits;
  /** A recognizer's findings. With them, results are valid only if `unrecognized` is empty. */
  recognized?: Recognized | undefined;
}

interface Turn {
  message: string | undefined;
  params: ReadonlyMap<string, unknown>;
}

/**
 * Masks one request. Each call of `mask`, `maskText` or `find` is one turn of a conversation. A
 * turn is scanned whole before it is masked, and depends only on earlier turns, so masking a longer
 * conversation again gives the earlier turns the same masks.
 *
 * If a user types `[EMAIL_1]`, it stays and its number is skipped. If that mask is already in use,
 * the typed text is masked as `[LITERAL_n]`.
 *
 * A blocked type throws `dlp_blocked`. No error is caught, so a failed scan returns no text.
 */
export class Masker {
  /** Counts the work of the current pass. Callers add the size of what they compile. */
  workload: Workload;
  /** This is undefined if the policy is turned off. */
  private readonly rules: Rules | undefined;
  private readonly numbering: Numbering;
  private readonly scans: ScanCache;
  private readonly recognition: Recognition | undefined;
  private readonly known = new KnownValues();
  private readonly used = new Set<string>();
  private knownAtFirstMasking: number | undefined;
  private isInReply = false;

  constructor({ policy = DEFAULT_POLICY, previous, limits = REQUEST_LIMITS, recognized }: MaskerOptions = {}) {
    this.workload = new Workload(limits);
    this.rules = policy.enabled ? rulesOf(policy) : undefined;
    this.numbering = new Numbering(previous);
    this.scans = new ScanCache(limits);
    this.recognition = recognized && new Recognition(recognized);
    this.workload.countFindings(previous?.size ?? 0);
    for (const [mask, value] of previous ?? []) {
      if (mask !== value && !this.rules?.allowed.has(typeOf(mask))) this.known.add(value, typeOf(mask));
    }
  }

  /** The masks put into this request, by first appearance. */
  get masks(): Mask[] {
    return [...this.used].map((mask) => ({ mask, type: typeOf(mask) }));
  }

  /** The values behind the masks of this request and the earlier ones, ready to be sealed. */
  get originals(): Originals {
    return this.numbering.originals;
  }

  /** The texts so far that the recognizer must read before this request can be masked. */
  get unrecognized(): Unrecognized[] {
    return this.recognition?.unrecognized((text) => this.known.findInReply(text)) ?? [];
  }

  maskText(text: string, context = NO_KEY): string {
    return this.find(text, context).text;
  }

  /** Masks a text, and says where each masked value was in the input. */
  find(text: string, context = NO_KEY): { text: string; findings: MaskFinding[] } {
    if (!this.rules) return { text, findings: [] };
    return this.applyMasks(text, this.scanAndRemember(text, context, this.rules));
  }

  mask({ message, params }: Turn): { message: string | undefined; params: Map<string, unknown> } {
    const { rules } = this;
    if (!rules) return { message, params: new Map(params) };

    const inMessage = message === undefined ? [] : this.scanAndRemember(message, NO_KEY, rules);
    const inParams: Finding[][] = [];
    rewriteTexts(params, (text, context) => {
      // A parameter may reuse the message's scan, unless an org's pattern could be anchored.
      const mayShare = message !== undefined && !context.label && rules.patterns.length === 0;
      const offset = mayShare && !secretKindOfKey(context.key) ? offsetIfScanned(message, text) : undefined;
      inParams.push(
        offset === undefined ? this.scanAndRemember(text, context, rules) : within(inMessage, offset, text.length),
      );
      return text;
    });
    if (!this.isInReply && rules.blocked.size > 0) this.refuseBlocked(inMessage.concat(inParams.flat()));

    let next = 0;
    return {
      message: message === undefined ? undefined : this.applyMasks(message, inMessage).text,
      params: rewriteTexts(params, (text) => this.applyMasks(text, inParams[next++] ?? []).text),
    };
  }

  // Checks a text that masks would break, such as an id or a URL. It masks nothing, but refuses a
  // blocked type, and remembers the values so that they are masked elsewhere.
  holdsValue(text: string): boolean {
    if (!this.rules) return false;
    const findings = this.remember(text, this.detect(text, NO_KEY, this.rules)).concat(this.known.find(text));
    this.refuseBlocked(findings);
    return findings.length > 0;
  }

  // Masks a whole conversation. If a later turn reveals a new value, `maskTurns` runs again to mask
  // it in the earlier turns too. Masks keep the numbers that the first pass gave them.
  maskWhole<T>(maskTurns: () => T): { firstPass: T; result: T } {
    const firstPass = maskTurns();
    if (this.known.size <= (this.knownAtFirstMasking ?? Infinity)) return { firstPass, result: firstPass };
    this.workload = new Workload(this.workload.limits);
    this.scans.rewind();
    this.known.forgetReplies();
    return { firstPass, result: maskTurns() };
  }

  // Masks turns that an LLM wrote. A user cannot edit them, so blocked types are masked, not
  // refused. Originals were restored into them, so known values are also sought inside words.
  inReply<T>(maskTurns: () => T): T {
    this.isInReply = true;
    try {
      return maskTurns();
    } finally {
      this.isInReply = false;
    }
  }

  // Reserves the mask shapes in a text that reaches an LLM unscanned, such as a template. The text
  // comes back unchanged, except that a shape already in use becomes `[LITERAL_n]`.
  reserveShapesIn(text: string): string {
    return this.rules ? this.replace(text, this.clashesIn(text)).text : text;
  }

  private detect(text: string, context: KeyContext, rules: Rules): Finding[] {
    this.workload.countText(text.length);
    const own = this.scans.next(text, context, rules);
    return this.recognition ? own.concat(this.recognition.find(text, context, own)) : own;
  }

  private scanAndRemember(text: string, context: KeyContext, rules: Rules): Finding[] {
    return this.remember(text, this.detect(text, context, rules).concat(this.clashesIn(text)));
  }

  private remember(text: string, findings: Finding[]): Finding[] {
    const merged = mergeOverlaps(findings);
    this.workload.requireRoomFor(merged.length);
    for (const { type, start, end } of merged) this.known.add(text.slice(start, end), type);
    return findings;
  }

  /** Reserves the mask shapes in a text, and returns those that are already real masks. */
  private clashesIn(text: string): Finding[] {
    const shapes = maskShapesIn(text);
    this.workload.countFindings(shapes.length);
    return shapes
      .filter(({ start, end }) => !this.numbering.reserve(text.slice(start, end)))
      .map((span) => ({ type: LITERAL, ...span }));
  }

  private applyMasks(text: string, found: Finding[]) {
    this.knownAtFirstMasking ??= this.known.size;
    const findings = found.concat(this.isInReply ? this.known.findInReply(text) : this.known.find(text));
    if (!this.isInReply) this.refuseBlocked(findings);
    return this.replace(text, mergeOverlaps(findings));
  }

  private refuseBlocked(findings: Finding[]): void {
    const types = [...(this.rules?.blocked ?? [])].filter((type) => findings.some((it) => it.type === type));
    if (types.length === 0) return;
    const detail = `The org's policy blocks text that holds ${types.join(' or ')}. Remove it and try again.`;
    throw new Refusal('dlp_blocked', detail, { types });
  }

  private replace(text: string, merged: Finding[]) {
    this.workload.countFindings(merged.length);
    let masked = '';
    let copied = 0;
    const findings = merged.map(({ type, start, end }): MaskFinding => {
      const mask = this.numbering.maskFor(text.slice(start, end), type);
      this.used.add(mask);
      masked += text.slice(copied, start) + mask;
      copied = end;
      return { type: typeOf(mask), start, end, mask };
    });
    return { text: masked + text.slice(copied), findings };
  }
}

/** Clips findings to a part of their text, and shifts them to that part's offsets. */
const within = (findings: Finding[], offset: number, length: number): Finding[] =>
  findings
    .map(({ type, start, end }) => ({ type, start: Math.max(start - offset, 0), end: Math.min(end - offset, length) }))
    .filter(({ start, end }) => start < end);
