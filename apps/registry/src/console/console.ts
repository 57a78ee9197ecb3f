import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import fastifyStatic from '@fastify/static';
import type { FastifyInstance } from 'fastify';
import { Injectable, type OnModuleInit } from '@nestjs/common';
import { HttpAdapterHost } from '@nestjs/core';
import { PACKAGE_ROOT } from '#server/config';
import { SignInLink } from './sign-in-link.js';

const BUILD = join(PACKAGE_ROOT, 'dist/console');

/** The console's views. Any other path stays a 404 in the API's own shape. */
const SECTIONS = ['skills', 'reviews', 'playground', 'audit', 'admin'];
const PATHS = ['/', ...SECTIONS.flatMap((section) => [`/${section}`, `/${section}/*`])];

const POLICY = [
  "default-src 'none'",
  ...['script', 'style', 'img', 'connect'].map((kind) => `${kind}-src 'self'`),
  ...['base-uri', 'form-action', 'frame-ancestors'].map((directive) => `${directive} 'none'`),
  "require-trusted-types-for 'script'",
].join('; ');

const PAGE_HEADERS = {
  'content-type': 'text/html; charset=utf-8',
  'content-security-policy': POLICY,
  'x-content-type-options': 'nosniff',
  'referrer-policy': 'no-referrer',
  // The page names the assets of this version, so browsers must check it after an upgrade.
  'cache-control': 'no-cache',
};

/** Serves the built web console, and the route that its sign-in link uses. */
@Injectable()
export class WebConsole implements OnModuleInit {
  readonly signInLink = new SignInLink();

  constructor(private readonly host: HttpAdapterHost) {}

  onModuleInit(): void {
    const fastify = this.host.httpAdapter.getInstance<FastifyInstance>();
    this.signInLink.serve(fastify);
    for (const path of PATHS) {
      fastify.get(path, (_request, reply) => reply.headers(PAGE_HEADERS).send(readFileSync(join(BUILD, 'index.html'))));
    }
    // An asset's name holds a hash of its content, so it can be cached for ever.
    void fastify.register(fastifyStatic, {
      root: join(BUILD, 'assets'),
      prefix: '/assets/',
      preCompressed: true,
      immutable: true,
      maxAge: '1y',
      index: false,
      decorateReply: false,
    });
  }
}
