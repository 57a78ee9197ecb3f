import { Injectable } from '@nestjs/common';
import { Type } from '@sinclair/typebox';
import { Value } from '@sinclair/typebox/value';
import { type DlpPolicy, Refusal } from '#api';
import { type Finding, type Recognized, recognizedTypesOf, type Unrecognized } from '#dlp';
import { type RecognizerSettings, Settings, urlUnder } from '#server';
import { Logger } from '#telemetry';
import { batchesOf, findingsByText } from './recognizer-batches.js';

/** Presidio's answer. Its offsets count code points, as Python's do. */
const Analysis = Type.Array(
  Type.Object({ entity_type: Type.String(), start: Type.Integer({ minimum: 0 }), end: Type.Integer({ minimum: 0 }) }),
);

/** The client of the service that finds names and places: Presidio's `POST /analyze`. */
@Injectable()
export class Recognizer {
  private readonly service: RecognizerSettings | undefined;

  constructor(
    settings: Settings,
    private readonly logger: Logger,
  ) {
    this.service = settings.recognizer;
  }

  /**
   * The types to ask for under a policy. It refuses a policy that needs a recognizer if there is
   * none.
   */
  typesFor(policy: DlpPolicy | undefined): string[] {
    const types = recognizedTypesOf(policy);
    if (this.service || !policy || types.length === 0) return types;
    // An org may have its own term list or pattern for such a type, which needs no recognizer.
    const ownTypes = [...policy.patterns, ...policy.terms].map(({ type }) => type);
    const missing = types.filter((type) => !ownTypes.includes(type));
    if (missing.length === 0) return [];
    throw new Refusal(
      'unavailable',
      `The org's policy masks ${missing.join(' and ')}, but this server has no recognizer. ` +
        'Ask the operator to set --recognizer-url, or an admin to change the policy.',
    );
  }

  /** Sends one batch at a time, so that the service serves different callers in turn. */
  async find(texts: Unrecognized[], types: string[], signal: AbortSignal): Promise<Recognized> {
    const results = [];
    for (const batch of batchesOf(texts))
      results.push({ batch, findings: await this.analyze(batch.text, types, signal) });
    return findingsByText(texts, results);
  }

  private async analyze(text: string, types: string[], signal: AbortSignal): Promise<Finding[]> {
    try {
      const analysis = await this.post(text, types, signal);
      const offsets = [0];
      for (const character of text) offsets.push((offsets.at(-1) ?? 0) + character.length);
      return analysis
        .filter(({ entity_type }) => types.includes(entity_type))
        .map(({ entity_type: type, ...span }) => {
          const [start, end] = [offsets[span.start], offsets[span.end]];
          if (start === undefined || end === undefined || end < start) throw new Error('offsets outside the text');
          return { type, start, end };
        });
    } catch (error) {
      if (!signal.aborted) this.logger.warn({ cause: causeOf(error) }, 'The recognizer failed');
      const advice = 'Try again; if it lasts, tell the operator.';
      throw new Refusal('unavailable', `The recognizer of names and places failed, so nothing was sent on. ${advice}`);
    }
  }

  /** The service's own error messages can quote the text, so none is read. */
  private async post(text: string, entities: string[], signal: AbortSignal) {
    if (this.service === undefined) throw new Error('no recognizer');
    const { url, language, timeoutMs } = this.service;
    const timeout = AbortSignal.timeout(timeoutMs);
    const response = await fetch(urlUnder(url, 'analyze'), {
      method: 'POST',
      headers: { 'content-type': 'application/json' },
      // Presidio fails on half of a surrogate pair.
      body: JSON.stringify({ text: text.replace(/\p{Surrogate}/gu, '\ufffd'), language, entities }),
      redirect: 'error',
      signal: AbortSignal.any([signal, timeout]),
    });
    const analysis: unknown = await response.json().catch(() => undefined);
    timeout.throwIfAborted();
    if (!response.ok) throw new Error(`status ${response.status}`);
    if (!Value.Check(Analysis, analysis)) throw new Error('the answer is no list of findings');
    return analysis;
  }
}

/** `fetch` gives a network error as the cause of its own. */
function causeOf(error: unknown): string {
  const { message, cause } = error as Error;
  return (cause as NodeJS.ErrnoException | undefined)?.code ?? message;
}
