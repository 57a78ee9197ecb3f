// A server that is started with `--import` of this file counts no call. It is the peer of one that does.
import { Counter } from '#usage';

if (!Object.hasOwn(Counter.prototype, 'count')) throw new Error('Counter has no method `count` to turn off.');
Counter.prototype.count = () => undefined;
