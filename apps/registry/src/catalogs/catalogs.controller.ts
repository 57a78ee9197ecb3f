import { randomUUID } from 'node:crypto';
import { Body, Controller, Param, Query } from '@nestjs/common';
import { ApiTags } from '@nestjs/swagger';
import type { Catalog, CreatedCatalog, NewCatalog, Page, PageQuery } from '#api';
import { catalogOf, createCatalog, hashKey, newCatalogToken, removeCatalog, viewCatalog } from '#domain';
import { originOf, pageOf, Route } from '#http';
import { Authorized, Reads, Writes } from '../access/access.guard.js';
import type { MemberContext } from '../access/request-context.js';

@ApiTags('catalogs')
@Controller()
export class CatalogsController {
  @Route('POST /api/catalogs')
  @Writes('admin')
  create(@Authorized() ctx: MemberContext, @Body() body: NewCatalog): Promise<CreatedCatalog> {
    const token = newCatalogToken(ctx.org.id);
    const url = `${originOf(ctx.exchange.request)}/catalogs/${token}`;
    const digest = { id: randomUUID(), hash: hashKey(token) };
    return ctx.write(
      (context) => createCatalog(context, digest, body),
      (events) => {
        const event = events.find((event) => event.type === 'CatalogCreated');
        if (event === undefined) throw new Error('The command created no catalog');
        // A retry finds the first request's event, whose token was never stored.
        return { ...viewCatalog(catalogOf(event)), url: event.data.catalogId === digest.id ? url : null };
      },
    );
  }

  @Route('GET /api/catalogs')
  @Reads('admin', { revokes: true })
  list(@Authorized() { org }: MemberContext, @Query() query: PageQuery): Page<Catalog> {
    return pageOf(org.all('catalogs').map(viewCatalog), query, ({ createdAt, id }) => createdAt + id);
  }

  @Route('DELETE /api/catalogs/:id')
  @Writes('admin', { revokes: true })
  remove(@Authorized() ctx: MemberContext, @Param('id') id: string): Promise<void> {
    return ctx.write((context) => removeCatalog(context, id));
  }
}
