import type { Readable } from 'node:stream';
import { Controller, Get, Header, Param, Req, Res } from '@nestjs/common';
import { ApiExcludeController } from '@nestjs/swagger';
import type { FastifyReply, FastifyRequest } from 'fastify';
import { Refusal } from '#api';
import { hashKey, noSuchCatalog, orgOfCatalogToken, ReservedSlugs, skillsOfCatalog } from '#domain';
import { RateLimit } from '#limits';
import { Settings } from '#server';
import { Replica } from '../journal/replica.js';
import { Archives } from './archives.js';
import { Discovery, type DiscoveryIndex } from './discovery.js';

/** Serves catalogs to whoever has their address. No answer, error or log line may repeat the path, which holds the token. */
@ApiExcludeController()
@Controller('catalogs/:token/.well-known/agent-skills')
export class DiscoveryController {
  private readonly rateLimit: RateLimit;

  constructor(
    private readonly replica: Replica,
    private readonly reserved: ReservedSlugs,
    private readonly discovery: Discovery,
    private readonly archives: Archives,
    { rateLimit }: Settings,
  ) {
    this.rateLimit = new RateLimit(rateLimit, 'at this address');
  }

  @Get('index.json')
  @Header('cache-control', 'no-store')
  @Header('x-content-type-options', 'nosniff')
  async index(@Req() request: FastifyRequest, @Param('token') token: string): Promise<DiscoveryIndex> {
    const { org, id } = await this.findCatalog(request, token);
    this.rateLimit.consume(`index ${id}`, performance.now());
    const index = await this.discovery.indexOf(org, skillsOfCatalog(org, id, this.reserved).all());
    // The first index takes a while, and the catalog may have ended meanwhile.
    skillsOfCatalog(org, id, this.reserved);
    return index;
  }

  @Get(':slug.tar.gz')
  async archive(
    @Res({ passthrough: true }) reply: FastifyReply,
    @Param('token') token: string,
    @Param('slug') slug: string,
  ): Promise<Readable> {
    const { org, id } = await this.findCatalog(reply.request, token);
    const find = () => {
      const found = skillsOfCatalog(org, id, this.reserved).resolve(slug);
      return found?.slug === slug ? found : undefined;
    };
    const skill = find();
    // Each archive has a count of its own, so that one install is within the limit however many skills it gets.
    this.rateLimit.consume(`archive ${id} ${skill?.id ?? ''}`, performance.now());
    if (skill === undefined) throw notInCatalog();
    const archive = await this.discovery.archiveOf(org, skill, () => {
      if (find()?.id !== skill.id) throw notInCatalog();
    });
    return this.archives.send(reply, org, slug, archive);
  }

  /** Wrong addresses are counted by where they come from, so they use up no catalog's limit. */
  private async findCatalog({ ip }: FastifyRequest, token: string) {
    const orgId = orgOfCatalogToken(token);
    const org = orgId === undefined ? undefined : await this.replica.current(orgId);
    const hash = hashKey(token);
    const catalog = org?.all('catalogs').find((each) => each.hash === hash);
    if (org && catalog) return { org, id: catalog.id };
    this.rateLimit.consume(`unknown ${ip}`, performance.now());
    throw noSuchCatalog();
  }
}

const notInCatalog = () => new Refusal('not_found', 'This catalog has no such skill. Its index.json lists them all.');
