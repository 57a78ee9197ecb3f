import { type Static, Type } from '@sinclair/typebox';
import { nullable, Time } from './fields.js';

const countsBy = (description: string) => Type.Record(Type.String(), Type.Integer(), { description });

/** How often a skill was called, on all instances together. */
export const Usage = Type.Object({
  calls: Type.Integer(),
  lastCalledAt: nullable(Time),
  byVersion: countsBy('By version number'),
  byWorkspace: countsBy('By the id of the workspace that the call was made in, if you can see that workspace'),
  inOtherWorkspaces: Type.Integer({ description: 'The calls that `byWorkspace` leaves out' }),
  byDay: countsBy('By date in UTC, such as 2026-03-01, for the last 90 days. A day without calls is left out'),
});
export type Usage = Static<typeof Usage>;
