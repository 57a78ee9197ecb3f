import { AppendRefused, type SideChange, type StoredTopic } from './port.js';

/** Room for the key, the headers and Kafka's framing around a value. */
export const FRAMING_BYTES = 64 * 1024;

/** The highest `max.message.bytes` that hosted Kafka commonly allows. */
const HOSTED_MESSAGE_BYTES = 8 * 1024 * 1024;

/**
 * The largest value, in bytes of UTF-8, that each topic takes. A model record can be larger than its journal record,
 * because deleting a skill yields a row for each of its labels.
 */
export const MAX_VALUE_BYTES: Readonly<Record<StoredTopic, number>> = {
  journal: 4 * 1024 * 1024,
  model: HOSTED_MESSAGE_BYTES - FRAMING_BYTES,
  events: HOSTED_MESSAGE_BYTES - FRAMING_BYTES,
  side: 512 * 1024,
};

const MAX_KEY_BYTES = 1024;

/** A CloudEvents consumer recognises a record that holds a whole event in JSON by this header. */
const HEADERS: Partial<Record<StoredTopic, Record<string, string>>> = {
  events: { 'content-type': 'application/cloudevents+json' },
};

export interface EncodedRecord {
  key: string;
  value: Buffer | null;
  headers?: Record<string, string>;
}

/** Turns values into UTF-8, or refuses the whole append if any record would not come back as it was given. */
export function encode(topic: StoredTopic, records: readonly SideChange[]): EncodedRecord[] {
  return records.map(({ key, value }) => {
    if (Buffer.byteLength(key) > MAX_KEY_BYTES) {
      throw new AppendRefused(`A record's key may have at most ${MAX_KEY_BYTES} bytes.`);
    }
    if (value === null) return { key, value };
    if (!value.isWellFormed()) {
      throw new AppendRefused('A record holds half of a surrogate pair, which UTF-8 cannot store.');
    }
    const bytes = Buffer.from(value);
    if (bytes.length > MAX_VALUE_BYTES[topic]) {
      throw new AppendRefused(
        `A record of ${bytes.length} bytes is too large: ${topic} takes at most ${MAX_VALUE_BYTES[topic]}.`,
      );
    }
    return { key, value: bytes, headers: HEADERS[topic] };
  });
}
