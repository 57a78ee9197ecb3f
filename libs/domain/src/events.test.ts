import { expect, it } from 'vitest';
import { EVENT_SCHEMAS } from './events.js';

// After adding an event type, write its file with `npx vitest run libs/domain/src/events.test.ts --update`.
it.each(Object.entries(EVENT_SCHEMAS))('publishes the current schema of %s', async (type, { data, text }) => {
  const schema = {
    $schema: 'https://json-schema.org/draft/2020-12/schema',
    title: type,
    description: `The data of a ${type} event${text ? '. Its body line is described under $defs/body' : ''}.`,
    ...data,
    ...(text && { $defs: { body: text } }),
  };
  await expect(`${JSON.stringify(schema, null, 2)}\n`).toMatchFileSnapshot(`../../../schemas/events/${type}.json`);
});
