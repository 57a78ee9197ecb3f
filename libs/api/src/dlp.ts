import { type Static, type TSchema, Type } from '@sinclair/typebox';
import { described, nullable, oneOf, optional, Reason, withRule } from './fields.js';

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

/** `checkPolicy` checks these fields, with the detectors that have to run them. */
const checkedLater = <T extends TSchema>(schema: T) => optional(withRule(schema, 'anything', () => true));

export const NewDlpPolicy = Type.Object({
  enabled: optional(Type.Boolean(), 'Default: true'),
  types: checkedLater(DlpPolicy.properties.types),
  regions: checkedLater(DlpPolicy.properties.regions),
  patterns: checkedLater(DlpPolicy.properties.patterns),
  terms: checkedLater(DlpPolicy.properties.terms),
  restoreInUrls: checkedLater(DlpPolicy.properties.restoreInUrls),
});
export type NewDlpPolicy = Static<typeof NewDlpPolicy>;

/** The fields that keep the numbers of masks the same through a conversation's requests. */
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

export const UnmaskRequest = Type.Object({
  sealed: Type.String(),
  text: Type.String({ description: 'Any text with masks in it' }),
  reason: described(Reason, 'Why; it is recorded in the journal'),
});
export type UnmaskRequest = Static<typeof UnmaskRequest>;

export const UnmaskedText = Type.Object({
  text: Type.String(),
  unknownMasks: optional(
    Type.Array(Type.String()),
    'The masks that `sealed` does not hold, if any. They stay in the text',
  ),
});
export type UnmaskedText = Static<typeof UnmaskedText>;
