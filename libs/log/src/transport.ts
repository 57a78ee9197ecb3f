import { applyDecorators, Catch, type RpcExceptionFilter, UseFilters } from '@nestjs/common';
import { type CustomTransportStrategy, EventPattern, Server } from '@nestjs/microservices';
import { lastValueFrom, type Observable, throwError } from 'rxjs';
import type { Log, Reader, Topic } from './port.js';

/** Nest would replace a handler's error with "Internal server error", and the remedy in its message would be lost. */
@Catch()
class KeepError implements RpcExceptionFilter {
  catch(error: unknown): Observable<never> {
    return throwError(() => error);
  }
}

/** Gives a controller's method every `Batch` of a topic from its start, through a reader of its own. */
export function Follows(topic: Topic, reader: string): MethodDecorator {
  // eslint-disable-next-line @typescript-eslint/no-unnecessary-type-arguments -- it picks the overload without typed events
  return applyDecorators(EventPattern<string>(`${topic}/${reader}`, { topic }), UseFilters(new KeepError()));
}

/**
 * Carries log records to `@EventPattern` handlers, whichever adapter is under the port. The stock Kafka transport
 * cannot: it delivers records one by one from a committed offset, and drops those that it cannot parse.
 */
export class LogTransport extends Server implements CustomTransportStrategy {
  private readers: Reader[] = [];

  constructor(
    private readonly log: Log,
    private readonly onFailure: (error: unknown) => void,
  ) {
    super();
  }

  listen(callback: () => void): void {
    this.readers = [...this.getHandlers().values()].map((handler) =>
      this.log.read(handler.extras?.topic as Topic, {
        from: Array.from({ length: this.log.partitions }, () => 0),
        // A handler reports failure through the Observable that it resolves to, which `handleEvent` does not await.
        onBatch: async (batch) => {
          await lastValueFrom(this.transformToObservable(await handler(batch)), { defaultValue: undefined });
        },
        onFailure: this.onFailure,
      }),
    );
    callback();
  }

  async close(): Promise<void> {
    await Promise.all(this.readers.splice(0).map((reader) => reader.stop()));
  }

  on(): never {
    throw new Error('The log transport has no connection events');
  }

  unwrap(): never {
    throw new Error('The log transport has no client to expose');
  }
}
