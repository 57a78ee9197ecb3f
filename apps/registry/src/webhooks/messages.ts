// What a receiver is sent, in each format.
import { randomUUID } from 'node:crypto';
import type { JsonObject, WebhookFormat } from '#api';
import { describeEvent } from '#client';
import { cloudEventOf, type WebhookRow } from '#domain';
import type { StoredEvent } from '../history/history.js';

export interface Message {
  /** The `webhook-id` header, by which a receiver recognizes a repeat. */
  id: string;
  contentType: string;
  body: string;
}

const MAX_SLACK_CHARACTERS = 1000;
const SLACK_ENTITIES: Record<string, string> = { '&': '&amp;', '<': '&lt;', '>': '&gt;' };

/** Control and direction characters, line separators, and halves of surrogate pairs. */
const NOT_FOR_ONE_LINE = /[\p{Cc}\p{Cs}\p{Zl}\p{Zp}\p{Bidi_Control}]+/gu;

/**
 * The places where Slack, or a chat that takes its format, would find a mention or a link in bare text: after the sign of
 * `@here` and `#general`, and after the colon of `https://` and `mailto:x`.
 */
const INSIDE_A_LINK = /(?<=(?<![a-z\d])[@#]|[a-z]:)(?=\S)/giu;
/** The place after each dot of `example.com`, which Slack links even with no scheme. */
const INSIDE_A_HOST = /(?<=[\p{L}\p{N}]\.)(?=\p{L})/gu;
const ZERO_WIDTH_SPACE = '\u200b';

/** `about` describes the event's subject, for a sentence that would otherwise name only an id. */
export function eventMessage(
  journalId: string,
  format: WebhookFormat,
  stored: StoredEvent,
  about?: JsonObject,
): Message {
  const { record, event, bodyLine } = stored;
  const { org, n } = record.commit;
  // CloudEvents allows only lower-case letters and digits in an attribute's name.
  const cloudEvent = { ...cloudEventOf(journalId, org, event, bodyLine), commithash: record.hash, commitnumber: n };
  // The id holds the hash because a `seq` is used again after an older backup is loaded.
  const id = `msg_${event.seq}_${record.hash.slice(0, 32)}`;
  return messageOf(format, id, cloudEvent, `${event.actor} ${describeEvent({ ...cloudEvent, about })}`);
}

/** A made-up event. It has no `seq` and no commit, so that no receiver takes it for a part of the org's history. */
export function testMessage(journalId: string, org: string, webhook: WebhookRow, actor: string): Message {
  const id = `test_${randomUUID()}`;
  const made = { seq: 0, type: 'WebhookTest', time: new Date().toISOString(), actor, data: {}, commandId: id };
  const { seq, ...envelope } = cloudEventOf(journalId, org, made, undefined);
  const cloudEvent = { ...envelope, id, data: { webhookId: webhook.id } };
  return messageOf(webhook.format, id, cloudEvent, `${actor} sent a test of this webhook`);
}

function messageOf(format: WebhookFormat, id: string, cloudEvent: object, line: string): Message {
  if (format === 'cloudevents') {
    return { id, contentType: 'application/cloudevents+json; charset=utf-8', body: JSON.stringify(cloudEvent) };
  }
  const message = { text: slackText(line), mrkdwn: false, unfurl_links: false, unfurl_media: false };
  return { id, contentType: 'application/json; charset=utf-8', body: JSON.stringify(message) };
}

/** Makes one line in which Slack finds no markup, link or mention. */
export function slackText(line: string): string {
  const cut = line.length > MAX_SLACK_CHARACTERS ? `${line.slice(0, MAX_SLACK_CHARACTERS - 1)}…` : line;
  return cut
    .replace(NOT_FOR_ONE_LINE, ' ')
    .replace(INSIDE_A_LINK, ZERO_WIDTH_SPACE)
    .replace(INSIDE_A_HOST, ZERO_WIDTH_SPACE)
    .replace(/[&<>]/g, (character) => SLACK_ENTITIES[character] ?? '');
}
