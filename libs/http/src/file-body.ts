import { hash } from 'node:crypto';
import { Busboy } from '@fastify/busboy';
import type { CallHandler, ExecutionContext, NestInterceptor } from '@nestjs/common';
import type { FastifyRequest } from 'fastify';
import { MAX_FILE_BYTES, MAX_FILES, MAX_FOLDER_BYTES, Refusal } from '#api';
import { FORM_TYPE, MAX_BODY_BYTES, parseJsonBody } from './json-body.js';

/** Room for the files, the JSON, an imported SKILL.md, and the headers of the parts. */
export const MAX_FORM_BYTES = MAX_FOLDER_BYTES + 3 * MAX_BODY_BYTES;

/** The form's part that holds what would otherwise be the body. */
const JSON_PART = 'skill';

const sentFiles = new WeakMap<FastifyRequest, Map<string, Buffer>>();

/** The files that came with a request, by their hashes. */
export const sentFilesOf = (request: FastifyRequest): ReadonlyMap<string, Buffer> =>
  sentFiles.get(request) ?? new Map();

export const isForm = ({ headers }: FastifyRequest): boolean => FORM_TYPE.test(headers['content-type'] ?? '');

/**
 * Reads a multipart form into the request's body and `sentFilesOf`. An interceptor runs after the
 * guards, so nobody without a key can make the server hold 50 MiB.
 */
export class FormReader implements NestInterceptor {
  async intercept(context: ExecutionContext, next: CallHandler) {
    const request = context.switchToHttp().getRequest<FastifyRequest>();
    if (isForm(request)) await readForm(request);
    return next.handle();
  }
}

const tooLarge = (what: string) => new Refusal('too_large', `${what}, and nothing was stored.`);
const mib = (bytes: number) => `${bytes / 2 ** 20} MiB`;

async function readForm(request: FastifyRequest): Promise<void> {
  const files = new Map<string, Buffer>();
  let json: Buffer | undefined;
  await readParts(request, (name, bytes) => {
    if (name === JSON_PART) json = bytes;
    else files.set(hash('sha256', bytes), bytes);
  });
  if (json === undefined) throw new Refusal('invalid_request', `The form has no part named \`${JSON_PART}\`.`);
  if (json.length > MAX_BODY_BYTES) throw tooLarge(`The part \`${JSON_PART}\` has over ${mib(MAX_BODY_BYTES)}`);
  request.body = parseJsonBody(request, json);
  sentFiles.set(request, files);
}

/** After a refusal the socket is left open, so that the answer can still be sent. */
function readParts({ raw, headers }: FastifyRequest, onPart: (name: string, bytes: Buffer) => void): Promise<void> {
  const overLimit = () => tooLarge(`A skill may have ${mib(MAX_FOLDER_BYTES)} of files. This request has more`);
  if (Number(headers['content-length']) > MAX_FORM_BYTES) return Promise.reject(overLimit());
  return new Promise((resolve, reject) => {
    const refuse = (refusal: Refusal) => {
      raw.unpipe();
      reject(refusal);
    };
    const malformed = () => refuse(new Refusal('invalid_request', 'The form is malformed, or was cut short.'));
    let form;
    try {
      const limits = { fileSize: MAX_FILE_BYTES, parts: MAX_FILES + 2 };
      form = Busboy({ headers: { 'content-type': headers['content-type'] ?? '' }, limits, isPartAFile: () => true });
    } catch {
      malformed();
      return;
    }
    let total = 0;
    raw.on('data', (chunk: Buffer) => {
      if ((total += chunk.length) > MAX_FORM_BYTES) refuse(overLimit());
    });
    form.on('file', (name, part) => {
      const chunks: Buffer[] = [];
      part.on('data', (chunk: Buffer) => chunks.push(chunk));
      part.on('limit', () => refuse(tooLarge(`A file has over ${mib(MAX_FILE_BYTES)}`)));
      part.on('end', () => onPart(name, Buffer.concat(chunks.splice(0)))).on('error', malformed);
    });
    form.on('partsLimit', () => refuse(tooLarge(`A skill may have ${MAX_FILES} files. This request has more`)));
    raw.on('error', malformed).pipe(form).on('error', malformed).on('finish', resolve);
  });
}
