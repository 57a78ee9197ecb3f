import { type Static, Type } from '@sinclair/typebox';
import { nullable, oneOf } from './building-blocks.js';

export const DLP_ACTIONS = ['mask', 'block', 'allow'] as const;
export type DlpAction = (typeof DLP_ACTIONS)[number];

export const DlpPolicy = Type.Object({
  enabled: Type.Boolean(),
  types: Type.Unsafe<Record<string, DlpAction>>(
    Type.Object(
      {},
      {
        additionalProperties: oneOf(DLP_ACTIONS),
        description: 'A type that is left out is masked, except PERSON and LOCATION',
      },
    ),
  ),
  regions: Type.Array(Type.String(), { description: 'Countries whose national phone numbers are recognised' }),
  patterns: Type.Array(Type.Object({ type: Type.String(), pattern: Type.String() })),
  terms: Type.Array(Type.Object({ type: Type.String(), terms: Type.Array(Type.String()) })),
  restoreInUrls: Type.Optional(
    Type.Array(Type.String(), { description: "Types whose masks the chat gateway restores inside a reply's URLs" }),
  ),
});
export type DlpPolicy = Static<typeof DlpPolicy>;

/** What lets a request take part in a conversation. */
export const Continuation = Type.Object({
  sealed: Type.Optional(
    Type.Union([Type.String(), Type.Null()], {
      description: "The same user's previous `sealed`, to continue its numbering",
    }),
  ),
  reveal: Type.Optional(Type.Boolean({ description: 'Give the `value` of each mask found in this request' })),
});
export type Continuation = Static<typeof Continuation>;

export const MaskRequest = Type.Object({ text: Type.String(), ...Continuation.properties });
export type MaskRequest = Static<typeof MaskRequest>;

export const MaskFinding = Type.Object({
  type: Type.String(),
  start: Type.Integer({ description: 'In UTF-16 units of the input' }),
  end: Type.Integer(),
  mask: Type.String(),
  value: Type.Optional(Type.String({ description: 'With `reveal`' })),
});
export type MaskFinding = Static<typeof MaskFinding>;

export const MaskedText = Type.Object({
  text: Type.String(),
  findings: Type.Array(MaskFinding),
  sealed: nullable(Type.String()),
  stale: Type.Boolean(),
});
export type MaskedText = Static<typeof MaskedText>;

export interface UnmaskRequest {
  sealed: string;
  text: string;
  reason: string;
}

export const UnmaskedText = Type.Object({ text: Type.String() });
export type UnmaskedText = Static<typeof UnmaskedText>;
