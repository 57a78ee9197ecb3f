import {
  type ChatMessage,
  type Continuation,
  type DlpPolicy,
  invalidRequest,
  type InvokeRequest,
  type Mask,
  type MaskRequest,
  Refusal,
  type SkillInvocation,
  type Warning,
} from '#api';
import { type CalledSkill, type CallInput, runCall } from '#call';
import { Masker, masksIn, type Recognized, type Sealer, typeOf, type Unrecognized, type WorkLimits } from '#dlp';
import { isSameUser } from '#domain';
import { commandsIn, nameOf, partsOf } from '../chat/request/commands.js';
import { Conversation } from '../chat/request/conversation.js';
import { asksForJson, chatRequestOf } from '../chat/request/request.js';

/*
 * A job is the part of a request that can take long. It runs on the main thread or on a worker, so
 * it takes and returns plain data. It has no side effects, since it may be run several times.
 * Answers are returned as JSON text, because a string is copied between threads far faster than a
 * list of masks is.
 */

/** At a recognizer's usual speed of 25,000 characters a second, this takes 40 seconds. */
const MAX_RECOGNIZED_CHARACTERS = 1024 * 1024;

/** This limits a chat's different slash commands, since the main thread looks each one up. */
const MAX_COMMANDS = 20_000;

/** Whose request it is, and under which rules it is masked. */
export interface JobContext {
  org: string;
  userId: string;
  /** The number of the org's last event. */
  seq: number;
  /**
   * The number of the event that last removed a member with this id, or 0. Values that were sealed
   * before it belong to another person.
   */
  removedAt: number;
  policy: DlpPolicy | undefined;
  /** Undefined unless the policy needs a recognizer. */
  recognized: Recognized | undefined;
}

/** How many different values of each type were masked. */
export type MaskCounts = Map<string, number>;

export interface InvokeInput {
  request: InvokeRequest;
  /** Undefined for an ordinary message. */
  call: { skill: CalledSkill; shown: SkillInvocation['skill']; args: CallInput['args'] } | undefined;
  /** Warnings that the answer begins with, such as why a message which looks like a call is an ordinary one. */
  warnings: Warning[];
  stale: boolean;
}

interface ChatInput {
  body: string;
  /** The skills that the request's commands call, keyed by `nameOf`. */
  skills: ReadonlyMap<string, CalledSkill>;
}

interface JobScope {
  context: JobContext;
  sealer: Sealer;
  masker: Masker;
}

const JOBS = {
  mask({ request, stale }: { request: MaskRequest; stale: boolean }, scope: JobScope) {
    const { text, findings } = scope.masker.find(request.text);
    const { masks, sealed } = sealMasks({ sealed: request.sealed }, scope);
    const revealed = () => findings.map((found) => ({ ...found, value: request.text.slice(found.start, found.end) }));
    const answer = { text, findings: request.reveal ? revealed() : findings, sealed, stale };
    return { json: JSON.stringify(answer), counts: countTypes(masks.map(({ type }) => type)) };
  },

  invoke({ request, call, warnings, stale }: InvokeInput, scope: JobScope) {
    const answer = call ? compile(call, request, scope.masker) : maskMessage(request, scope.masker);
    answer.warnings = [...warnings, ...answer.warnings];
    const { masks, sealed } = sealMasks(request, scope);
    const json = JSON.stringify(Object.assign(answer, { masks, sealed, stale }));
    return { json, counts: countTypes(masks.map(({ type }) => type)) };
  },

  /** Lists a chat request's slash commands, so that the `chat` job can be given their skills. */
  commands({ body }: { body: string }, { masker }: JobScope) {
    const { messages } = chatRequestOf(body);
    // Each part is at least one text to mask, so too many are refused before any is read.
    masker.workload.requireRoomForTexts(messages.flatMap(partsOf).length);
    const commands = messages.flatMap(commandsIn);
    const byName = new Map(commands.map(({ slug, label }) => [nameOf({ slug, label }), { slug, label }]));
    if (byName.size <= MAX_COMMANDS) return [...byName];
    throw new Refusal('too_large', `The conversation holds over ${MAX_COMMANDS} different commands. Start a new one.`);
  },

  chat(input: ChatInput, scope: JobScope) {
    const { request, conversation } = conversationOf(input, scope);
    const { turn, ...prepared } = conversation.prepare(scope.context.policy?.restoreInUrls ?? []);
    return {
      ...prepared,
      turn: turn && { command: turn.command, counts: countTypes(turn.masks.map(typeOf)) },
      wantsJson: asksForJson(request),
      wantsStream: request.stream === true,
    };
  },

  /** Masks as `chat` does. Every message must be a `ChatMessage`, and the last one a user's. */
  stages(input: ChatInput, scope: JobScope) {
    const { messages, call } = conversationOf(input, scope).conversation.stages();
    const { masks, sealed } = sealMasks({}, scope);
    const inLast = new Set(masksIn(JSON.stringify([messages.at(-1), call?.result]), scope.masker.originals));
    return {
      messages: messages as ChatMessage[],
      masks,
      call: call && { name: nameOf(call.command), result: call.result },
      ofLast: { masks: masks.filter(({ mask }) => inLast.has(mask)), sealed },
    };
  },
};

function conversationOf({ body, skills }: ChatInput, { context, sealer, masker }: JobScope) {
  const request = chatRequestOf(body);
  const pseudonymOf = (id: string) => sealer.pseudonymOf(context.org, id);
  return { request, conversation: new Conversation(request, skills, masker, pseudonymOf) };
}

export type JobName = keyof typeof JOBS;
export type InputOf<N extends JobName> = Parameters<(typeof JOBS)[N]>[0];
export type OutputOf<N extends JobName> = ReturnType<(typeof JOBS)[N]>;

export interface Job<N extends JobName = JobName> {
  name: N;
  input: InputOf<N>;
  /** The `sealed` of an earlier answer. With it, a value keeps the mask that it had there. */
  sealed?: string | null | undefined;
  context: JobContext;
}

/**
 * Either the job's output, or the texts that the recognizer must read before the job is run again.
 */
export type JobResult<N extends JobName> = { output: OutputOf<N> } | { unrecognized: Unrecognized[] };

export function runJob<N extends JobName>(job: Job<N>, sealer: Sealer, limits: WorkLimits): JobResult<N> {
  const { name, input, sealed, context } = job;
  const { policy, recognized } = context;
  const masker = new Masker({ policy, recognized, limits, previous: previousOf(sealed, context, sealer) });
  const run = JOBS[name] as (input: InputOf<N>, scope: JobScope) => OutputOf<N>;
  try {
    const output = run(input, { context, sealer, masker });
    return askRecognizer(masker) ?? { output };
  } catch (error) {
    // The size of a context entry is not final until its names are masked.
    const asking = error instanceof Refusal && error.code === 'over_budget' ? askRecognizer(masker) : undefined;
    if (asking === undefined) throw error;
    return asking;
  }
}

function askRecognizer({ unrecognized }: Masker) {
  if (unrecognized.length === 0) return undefined;
  if (unrecognized.reduce((sum, { text }) => sum + text.length, 0) <= MAX_RECOGNIZED_CHARACTERS)
    return { unrecognized };
  const detail = `The request holds over ${MAX_RECOGNIZED_CHARACTERS} characters to search for names. Send less.`;
  throw new Refusal('too_large', detail);
}

function previousOf(sealed: Job['sealed'], context: JobContext, sealer: Sealer) {
  if (sealed == null) return undefined;
  const { userId, originals, seq = Infinity } = sealer.open(context.org, sealed);
  // Only its own user may reuse `sealed`, since the masks show whether a guessed value is in it.
  if (isSameUser(userId, context.userId) && seq >= context.removedAt) return originals;
  throw invalidRequest('sealed', "is another user's; leave it out to start anew");
}

/**
 * Seals the masked values. A request that masks nothing still gets the earlier values back sealed,
 * so that a host can always keep just the latest `sealed`.
 */
function sealMasks({ sealed = null, reveal }: Continuation, { context, sealer, masker }: JobScope) {
  const { masks, originals } = masker;
  const isUnchanged = masks.length === 0 && sealed === null;
  return {
    masks: reveal ? masks.map((mask): Mask => ({ ...mask, value: originals.get(mask.mask) })) : masks,
    sealed: isUnchanged ? null : sealer.seal(context, originals),
  };
}

function compile(call: NonNullable<InvokeInput['call']>, { message, budgetTokens }: InvokeRequest, masker: Masker) {
  const { skill, shown, args } = call;
  const { maskedMessage, prompt, context, warnings } = runCall(skill, { message, args, budgetTokens }, masker);
  return { kind: 'skill', message: message ?? null, maskedMessage, skill: shown, prompt, context, warnings };
}

function maskMessage({ message }: InvokeRequest, masker: Masker) {
  if (message === undefined) {
    throw invalidRequest('message', 'is required, unless there is a skillCall');
  }
  return { kind: 'message', message, maskedMessage: masker.maskText(message), warnings: [] as Warning[] };
}

function countTypes(types: string[]): MaskCounts {
  const counts: MaskCounts = new Map();
  for (const type of types) counts.set(type, (counts.get(type) ?? 0) + 1);
  return counts;
}
