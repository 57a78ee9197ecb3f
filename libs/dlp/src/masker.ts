import { type DlpPolicy, type Mask, type MaskFinding, Refusal } from '#api';
import { type KeyContext, NO_KEY } from './detector.js';
import { secretKindOfKey } from './detectors/secret-names.js';
import { type Finding, mergeOverlaps } from './finding.js';
import { KnownValues } from './known-values.js';
import { LITERAL, maskShapesIn, type Originals, typeOf } from './mask.js';
import { Numbering } from './numbering.js';
import { rewriteTexts } from './parameter-texts.js';
import { DEFAULT_POLICY } from './policy.js';
import { Recognition, type Recognized, type Unrecognized } from './recognition.js';
import { type Rules, rulesOf } from './rules.js';
import { offsetIfScanned } from './scan.js';
import { Scans } from './scans.js';
import { REQUEST_LIMITS, type WorkLimits, Workload } from './workload.js';

export interface MaskerOptions {
  /** From `checkPolicy`. It must never change: its compiled form is kept for as long as the object lives. */
  policy?: DlpPolicy | undefined;
  /** Continues the numbering of an earlier request. */
  previous?: Originals | undefined;
  limits?: WorkLimits;
  /** Give it if the policy needs a recognizer. The masker's results then count only while `unrecognized` is empty. */
  recognized?: Recognized | undefined;
}

interface Turn {
  message: string | undefined;
  params: ReadonlyMap<string, unknown>;
}

/**
 * Masks one request. Each call of `mask`, `maskText` or `find` is one turn of a conversation: it is read whole before
 * any of it is masked, and its result depends only on it and the turns before it. So masking a longer conversation
 * again from its start gives the earlier turns the same masks.
 *
 * A mask shape that the user typed stays as it is, and its number is never given out. If an earlier turn has
 * given it out already, the typed text is itself masked, as `[LITERAL_n]`.
 *
 * A turn that holds a blocked type throws `dlp_blocked`. No error is caught here, so a failed scan gives no text.
 */
export class Masker {
  /** The work of the pass under way. Callers add what they compile. */
  workload: Workload;
  /** None while the policy is off. */
  private readonly rules: Rules | undefined;
  private readonly numbering: Numbering;
  private readonly scans: Scans;
  private readonly recognition: Recognition | undefined;
  private readonly known = new KnownValues();
  private readonly used = new Set<string>();
  private knownAtFirstMasking: number | undefined;
  private isInReply = false;

  constructor({ policy = DEFAULT_POLICY, previous, limits = REQUEST_LIMITS, recognized }: MaskerOptions = {}) {
    this.workload = new Workload(limits);
    this.rules = policy.enabled ? rulesOf(policy) : undefined;
    this.numbering = new Numbering(previous);
    this.scans = new Scans(limits);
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

  /** What to seal: those of this request and of the earlier ones. */
  get originals(): Originals {
    return this.numbering.originals;
  }

  /** The texts so far that the recognizer must read before this request can be masked. */
  get unrecognized(): Unrecognized[] {
    return this.recognition?.unrecognized((text) => this.known.findInReply(text)) ?? [];
  }

  maskText(text: string, place = NO_KEY): string {
    return this.find(text, place).text;
  }

  /** The masked text, and where each mask's value stood in the input. */
  find(text: string, place = NO_KEY): { text: string; findings: MaskFinding[] } {
    if (!this.rules) return { text, findings: [] };
    return this.hide(text, this.learn(text, place, this.rules));
  }

  mask({ message, params }: Turn): { message: string | undefined; params: Map<string, unknown> } {
    const { rules } = this;
    if (!rules) return { message, params: new Map(params) };

    const inMessage = message === undefined ? [] : this.learn(message, NO_KEY, rules);
    const inParams: Finding[][] = [];
    rewriteTexts(params, (text, place) => {
      // An org's pattern may be anchored to the ends of a text.
      const mayShare = message !== undefined && !place.label && rules.patterns.length === 0;
      const offset = mayShare && !secretKindOfKey(place.key) ? offsetIfScanned(message, text) : undefined;
      inParams.push(offset === undefined ? this.learn(text, place, rules) : within(inMessage, offset, text.length));
      return text;
    });
    if (!this.isInReply) this.refuseBlocked(inMessage.concat(inParams.flat()));

    let next = 0;
    return {
      message: message === undefined ? undefined : this.hide(message, inMessage).text,
      params: rewriteTexts(params, (text) => this.hide(text, inParams[next++] ?? []).text),
    };
  }

  /**
   * For a text that masks would break, such as an id or a URL. It gives out no mask, but refuses a blocked type, and
   * remembers the values, so that they are masked wherever else they stand.
   */
  holdsValue(text: string): boolean {
    if (!this.rules) return false;
    const findings = this.remember(text, this.detect(text, NO_KEY, this.rules)).concat(this.known.find(text));
    this.refuseBlocked(findings);
    return findings.length > 0;
  }

  /**
   * Masks a whole conversation in one request. If a later turn brings a new value, `maskTurns` runs once more, to hide
   * it in the earlier turns too. The first pass has settled the numbers, so theirs are what they were before.
   */
  maskWhole<T>(maskTurns: () => T): { firstPass: T; result: T } {
    const firstPass = maskTurns();
    if (this.known.size <= (this.knownAtFirstMasking ?? Infinity)) return { firstPass, result: firstPass };
    this.workload = new Workload(this.workload.limits);
    this.scans.rewind();
    this.known.forgetReplies();
    return { firstPass, result: maskTurns() };
  }

  /**
   * For turns that a model wrote. No user can mend them, so a blocked type in them is masked. They hold the originals
   * that were restored into them, so known values are looked for inside words too.
   */
  inReply<T>(maskTurns: () => T): T {
    this.isInReply = true;
    try {
      return maskTurns();
    } finally {
      this.isInReply = false;
    }
  }

  /**
   * For text that goes to a model unscanned, such as a template: keeps its mask shapes from being given out.
   * It comes back as it is, but for a shape that is already a real mask, which becomes a `[LITERAL_n]`.
   */
  reserveShapesIn(text: string): string {
    return this.rules ? this.replace(text, this.clashesIn(text)).text : text;
  }

  private detect(text: string, place: KeyContext, rules: Rules): Finding[] {
    this.workload.countText(text.length);
    const own = this.scans.next(text, place, rules);
    return this.recognition ? own.concat(this.recognition.find(text, place, own)) : own;
  }

  private learn(text: string, place: KeyContext, rules: Rules): Finding[] {
    return this.remember(text, this.detect(text, place, rules).concat(this.clashesIn(text)));
  }

  private remember(text: string, findings: Finding[]): Finding[] {
    const apart = mergeOverlaps(findings);
    this.workload.requireRoomFor(apart.length);
    for (const { type, start, end } of apart) this.known.add(text.slice(start, end), type);
    return findings;
  }

  /** Reserves the mask shapes in a text, and gives those for which it is too late. */
  private clashesIn(text: string): Finding[] {
    const shapes = maskShapesIn(text);
    this.workload.countFindings(shapes.length);
    return shapes
      .filter(({ start, end }) => !this.numbering.reserve(text.slice(start, end)))
      .map((span) => ({ type: LITERAL, ...span }));
  }

  private hide(text: string, found: Finding[]) {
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

  private replace(text: string, apart: Finding[]) {
    this.workload.countFindings(apart.length);
    let masked = '';
    let copied = 0;
    const findings = apart.map(({ type, start, end }): MaskFinding => {
      const mask = this.numbering.maskFor(text.slice(start, end), type);
      this.used.add(mask);
      masked += text.slice(copied, start) + mask;
      copied = end;
      return { type: typeOf(mask), start, end, mask };
    });
    return { text: masked + text.slice(copied), findings };
  }
}

/** The findings of a text that reach into a part of it, in the part's offsets. */
const within = (findings: Finding[], offset: number, length: number): Finding[] =>
  findings
    .map(({ type, start, end }) => ({ type, start: Math.max(start - offset, 0), end: Math.min(end - offset, length) }))
    .filter(({ start, end }) => start < end);
