export const ADDRESS = 'ana.moreno@example.com';

/** 1,024 bytes of chat. */
export const TEXT =
  'Thanks for getting back to me so quickly. We finished moving the reporting service last Wednesday, and most of it ' +
  'went as planned, but the export that the finance team runs at the end of each month now takes about 40 minutes ' +
  'where it used to take 5. I went through the query plans and could not find anything unusual. My best guess is ' +
  'that the new storage is slower for many small reads, though I have no way to prove it from here. Could someone on ' +
  `your side take a look before Friday? The person who knows that job best is Ana, and you can reach her at ${ADDRESS} ` +
  'on most mornings. If it helps, we can run the export again while you watch, or send the logs from the last 3 ' +
  'attempts. We would rather not go back to the old system, since the rest of the team is happy with the change and ' +
  'the dashboards load much faster than before. Please also tell me whether the support plan covers this kind of ' +
  'work, or whether I should ask my manager to approve the extra hours first. Many thanks again, and have a good week.';

export const templateOf = (mark) =>
  `You answer for ${mark}. Read the message below, list what the sender asks for, and draft a reply in a {{tone}} ` +
  'tone. Keep names and dates as they are, and promise nothing that the message does not mention.\n\n{{input}}';

/** A template is an org's own. A schema is shared by the skills of the same slug in every org. */
export const skillOf = (org, slug) => ({
  slug,
  scope: 'global',
  description: 'Drafts a reply to a message',
  template: templateOf(`${org}/${slug}`),
  inputSchema: {
    type: 'object',
    properties: {
      input: { type: 'string', description: `The message for ${slug}`, maxLength: 10_000 },
      tone: { type: 'string', enum: ['formal', 'friendly'] },
    },
    required: ['input'],
  },
  defaultParams: { tone: 'friendly' },
});

export const callOf = (slug) => ({ message: `/${slug} ${TEXT}` });
