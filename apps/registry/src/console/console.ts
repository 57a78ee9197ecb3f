import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import fastifyStatic from '@fastify/static';
import type { FastifyInstance, FastifyReply } from 'fastify';
import { Injectable, type OnModuleInit } from '@nestjs/common';
import { HttpAdapterHost } from '@nestjs/core';
import { Settings } from '#server';
import { PACKAGE_ROOT } from '#server/config';
import { ContentPolicy } from './content-policy.js';
import { SignInLink } from './sign-in-link.js';

const BUILD = join(PACKAGE_ROOT, 'dist/console');

/** The console's views. Any other path stays a 404 in the API's own shape. */
const SECTIONS = ['skills', 'reviews', 'playground', 'audit', 'admin'];
const PATHS = ['/', ...SECTIONS.flatMap((section) => [`/${section}`, `/${section}/*`])];

const PAGE_HEADERS = {
  'content-type': 'text/html; charset=utf-8',
  'x-content-type-options': 'nosniff',
  'referrer-policy': 'no-referrer',
  // The page names the assets of this version, so browsers must check it after an upgrade.
  'cache-control': 'no-cache',
};

/** Serves the built web console, and the route that its sign-in link uses. */
@Injectable()
export class WebConsole implements OnModuleInit {
  readonly signInLink = new SignInLink();

  constructor(
    private readonly host: HttpAdapterHost,
    private readonly settings: Settings,
  ) {}

  onModuleInit(): void {
    const fastify = this.host.httpAdapter.getInstance<FastifyInstance>();
    this.signInLink.serve(fastify);
    const policy = new ContentPolicy(this.settings.oidc?.issuers ?? []);
    void policy.discover();
    function sendPage(reply: FastifyReply) {
      const headers = { ...PAGE_HEADERS, 'content-security-policy': policy.header() };
      return reply.headers(headers).send(readFileSync(join(BUILD, 'index.html')));
    }
    for (const path of PATHS) {
      fastify.get(path, (_request, reply) => {
        void policy.discover();
        return sendPage(reply);
      });
    }
    // An identity provider sends the user back here. No other page waits for a provider.
    fastify.get('/callback', async (_request, reply) => {
      await policy.discover();
      return sendPage(reply);
    });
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
