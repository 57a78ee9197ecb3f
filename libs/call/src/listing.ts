import { type ErrorCode, type Fault, refusalOf } from '#api';

/** Of one refusal's faults, and of one skill's warnings of a kind. */
export const MAX_LISTED = 100;

export function refuseIfAny(code: ErrorCode, faults: Fault[]): void {
  if (faults.length === 0) return;
  const listed = faults.slice(0, MAX_LISTED);
  if (faults.length > MAX_LISTED) listed.push({ path: '', message: `and ${faults.length - MAX_LISTED} more` });
  throw refusalOf(code, listed);
}
