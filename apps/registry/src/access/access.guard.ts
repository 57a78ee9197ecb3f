import {
  applyDecorators,
  type CanActivate,
  createParamDecorator,
  type ExecutionContext,
  Injectable,
  SetMetadata,
  UseGuards,
} from '@nestjs/common';
import { Reflector } from '@nestjs/core';
import type { FastifyReply, FastifyRequest } from 'fastify';
import { Refusal } from '#api';
import { Authenticator } from '#auth';
import { type Audience, type Permission, requireKey } from '#domain';
import { AcceptsHeader, minSeqOf, NeedsKey } from '#http';
import { Replica } from '../journal/replica.js';
import { Writer } from '../journal/writer.js';
import { type Exchange, MemberContext, OperatorContext } from './request-context.js';

interface RouteAccess {
  audience: Audience | 'operator';
  writes: boolean;
  revokes?: boolean;
  takesQuery?: boolean;
}

const ACCESS = Symbol('permission');
const contexts = new WeakMap<FastifyRequest, MemberContext | OperatorContext>();

@Injectable()
class AccessGuard implements CanActivate {
  constructor(
    private readonly reflector: Reflector,
    private readonly authenticator: Authenticator,
    private readonly replica: Replica,
    private readonly writer: Writer,
  ) {}

  async canActivate(execution: ExecutionContext): Promise<boolean> {
    const http = execution.switchToHttp();
    const exchange = { request: http.getRequest<FastifyRequest>(), reply: http.getResponse<FastifyReply>() };
    const { audience, writes, revokes, takesQuery } = this.reflector.get<RouteAccess>(ACCESS, execution.getHandler());
    const ctx =
      audience === 'operator'
        ? this.authorizeOperator(exchange)
        : this.authorizeMember(exchange, { audience, writes, revokes });
    contexts.set(exchange.request, await ctx);
    // Something like `?dryRun=1` must not be ignored by a request that changes things.
    if (writes && !takesQuery && Object.keys(exchange.request.query ?? {}).length > 0) {
      throw new Refusal('invalid_request', 'This route takes no query parameters.');
    }
    return true;
  }

  private async authorizeMember(exchange: Exchange, permission: Permission): Promise<MemberContext> {
    const claim = await this.authenticator.claimOf(exchange.request);
    const org = await this.replica.current(claim.org, minSeqOf(exchange.request));
    const caller = this.authenticator.authorizeMember(org, claim, permission);
    return new MemberContext(exchange, this.writer, this.replica, org, caller, claim, permission);
  }

  private async authorizeOperator(exchange: Exchange): Promise<OperatorContext> {
    if (this.authenticator.authorizeOperator(exchange.request))
      return new OperatorContext(exchange, this.writer, this.replica);
    const claim = await this.authenticator.claimOf(exchange.request);
    requireKey(await this.replica.current(claim.org), claim);
    throw new Refusal('forbidden', 'Only the operator can do this. Use the key in SKILLOG_OPERATOR_KEY.');
  }
}

function guarded(access: RouteAccess): MethodDecorator {
  const { audience, writes } = access;
  return applyDecorators(
    SetMetadata(ACCESS, access),
    UseGuards(AccessGuard),
    NeedsKey(),
    ...(writes ? [AcceptsHeader('Idempotency-Key')] : []),
    ...(audience === 'operator' ? [] : [AcceptsHeader('Skillog-Min-Seq')]),
    ...(audience === 'author' || audience === 'caller' ? [AcceptsHeader('On-Behalf-Of')] : []),
  );
}

/** Declares who may use a route that changes nothing. */
export const Reads = (audience: RouteAccess['audience'], options?: Pick<RouteAccess, 'revokes'>) =>
  guarded({ audience, writes: false, ...options });

/**
 * Declares who may use a route that writes. The right is checked when the request arrives, and
 * again each time that its command is decided.
 */
export const Writes = (audience: RouteAccess['audience'], options?: Pick<RouteAccess, 'revokes' | 'takesQuery'>) =>
  guarded({ audience, writes: true, ...options });

/** Injects the request's `MemberContext`, or its `OperatorContext` on an operator's route. */
export const Authorized = createParamDecorator((_: unknown, execution: ExecutionContext) =>
  contexts.get(execution.switchToHttp().getRequest<FastifyRequest>()),
);
