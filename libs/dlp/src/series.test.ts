import { describe } from 'vitest';
import { table } from '../../../test/support/marked-rows.js';

describe('a series of like numbers', () => {
  const series = (line, numbers) => numbers.map((number) => line.replace('N', number)).join('\n');
  const noPhones = ['1055550123', '2915550123', '9995550123'];
  const noCards = ['4111111111111112', '7301948265019283', '9021837465019284'];

  describe('in which few pass holds chance hits', () =>
    table('PHONE', [
      series('took N', ['4155550123', ...noPhones]),
      series('N', ['4111111111111111', ...noCards]),
      series('GET / N', ['404 209 1234', '200 209 1234', '200 512 1001', '500 100 2002']),
    ]));

  describe('keeps its phones', () =>
    table('PHONE', [
      series('took N', ['«4155550123»', ...noPhones.slice(1)]),
      series('N', [...Array.from({ length: 7 }, (_, last) => `«415555012${last}»`), ...noPhones]),
      series('7,«4155550123»,N', noPhones),
      `${series('took N', noPhones)}\nAsk Mia, «4155550123»`,
      `Phones:\n${series('N', ['«9995550120»', '«4155550123»'])}\n\n${'-'.repeat(64)}\n${series('N', [...noPhones, '«4155550124»'])}`,
    ]));

  describe('keeps its cards', () =>
    table('CARD', [
      series('N', ['«4111 1111 1111 1111»', ...noCards]),
      series('card N', ['«4111111111111111»', ...noCards]),
    ]));
});
