import { Field, Input, Select } from '../ui/form.js';
import { formatTime } from '../ui/text.js';

const DAY_MS = 86_400_000;
const LIFETIMES_IN_DAYS = [7, 30, 90, 365];
const ON_A_DAY = 'day';

/** When a new key expires. `choice` is a number of days, `ON_A_DAY`, or empty for as late as is allowed. */
export interface Expiry {
  choice: string;
  day: string;
}

/** The latest expiry that the server allows for this key, or null if it has no limit. */
type Limit = string | null;

const msOf = (limit: Limit) => (limit === null ? Infinity : Date.parse(limit));

/** A time's day in the user's zone, as a date field writes it. */
const dayOf = (ms: number) => new Date(ms - new Date(ms).getTimezoneOffset() * 60_000).toISOString().slice(0, 10);
const today = () => dayOf(Date.now());

/** Those that end on the limit's own day are left out, since the limit is a choice too. */
const lifetimesWithin = (limit: Limit) =>
  LIFETIMES_IN_DAYS.filter((days) => Date.now() + (days + 1) * DAY_MS <= msOf(limit));

/** Returns undefined for as late as is allowed, which is the server's default. */
export function expiresAtOf({ choice, day }: Expiry, limit: Limit): string | undefined {
  if (choice === '') return undefined;
  const ms = choice === ON_A_DAY ? Date.parse(`${day}T23:59:59`) : Date.now() + Number(choice) * DAY_MS;
  return ms >= msOf(limit) ? undefined : new Date(ms).toISOString();
}

export function ExpiryFields(props: { expiry: Expiry; limit: Limit; onChange: (expiry: Expiry) => void }) {
  const { expiry, limit, onChange } = props;
  const options: [string, string][] = [
    ['', limit === null ? 'Never' : `As late as allowed: ${formatTime(limit)}`],
    ...lifetimesWithin(limit).map((days): [string, string] => [String(days), `In ${days} days`]),
    [ON_A_DAY, 'On a day that I choose'],
  ];
  return (
    <>
      <Field label="Expires" hint={limit && 'A key that you make for yourself is limited by how you signed in.'}>
        <Select value={expiry.choice} options={options} onChange={(choice) => onChange({ ...expiry, choice })} />
      </Field>
      {expiry.choice === ON_A_DAY && (
        <Field label="Last day">
          <Input
            required
            type="date"
            min={today()}
            max={limit === null ? '9998-12-31' : dayOf(msOf(limit))}
            value={expiry.day}
            onChange={(day) => onChange({ ...expiry, day })}
          />
        </Field>
      )}
    </>
  );
}
