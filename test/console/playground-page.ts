import type { ServerResponse } from 'node:http';
import { answersJson, DONE, event, type LlmServer, openStream, streams } from '../support/llm-server.js';
import type { Tab } from './tab.js';

type Script = LlmServer['script'];

export const listsLlms = answersJson({ object: 'list', data: [{ id: 'small' }, { id: 'large' }] });

export const replies = (content: string) => streams(event({ content }, 'stop'), DONE);

/** Answers chat requests with `script`, and lists two LLMs. */
export const chatsBy =
  (script: Script): Script =>
  (response, request) =>
    (request.body ? script : listsLlms)(response, request);

/** Resolves to the stream of the next reply, for the test to write. */
export const nextStream = (llm: LlmServer) =>
  new Promise<ServerResponse>((resolve) => (llm.script = chatsBy((response) => resolve(openStream(response)))));

export async function send({ field, button }: Tab, text: string) {
  await field('Message').fill(text);
  await button('Send').click();
}
