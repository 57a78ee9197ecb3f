import { hash } from 'node:crypto';

/** What is cut: the connection that carries the next such request, once the request has arrived. */
export const CUTS = ['write', 'call', 'journal send', 'model send', 'events send', 'fetch', 'offset query'] as const;
export type Cut = (typeof CUTS)[number];

export const ROLES = ['registry', 'projector', 'invocation'] as const;
export type Role = (typeof ROLES)[number];

/**
 * `restart` is orderly. `isolate` parts a broker from the other two, while the services still reach it. `stall` keeps
 * both projectors from writing to the model. `interrupt` kills a service while it writes a checkpoint, and `damage`
 * kills it and then deletes or damages some of the files in its data folder.
 */
type Kind =
  | { target: 'broker'; action: 'kill' | 'restart' | 'pause' | 'isolate' }
  | { target: Role; action: 'kill' | 'restart' | 'pause' | 'interrupt' | 'damage' }
  | { target: 'model'; action: 'stall' }
  | { target: Cut; action: 'cut' };

export type Fault = Kind & { instance: number; atMs: number; holdMs: number };

export const nameOf = ({ action, target }: Kind) => `${action} ${target}`;

/** Faults of one track follow each other. A stall shares the brokers' track, so that Kafka is whole while it lasts. */
export const trackOf = ({ target }: Kind) => (target === 'model' ? 'broker' : target);

const ON_A_PROCESS = ['kill', 'restart', 'pause'] as const;
const ON_A_SERVICE = [...ON_A_PROCESS, 'interrupt', 'damage'] as const;
const MORE_CUTS = ['write', 'write', 'write', 'journal send', 'journal send', 'journal send'] as const;

/** Dealt whole and shuffled for each round, so that even one round has every kind. */
const DECK: Kind[] = [
  ...[...ON_A_PROCESS, 'isolate' as const].map((action) => ({ target: 'broker' as const, action })),
  { target: 'model', action: 'stall' },
  ...ROLES.flatMap((target) => ON_A_SERVICE.map((action) => ({ target, action }))),
  ...[...CUTS, ...MORE_CUTS].map((target) => ({ target, action: 'cut' as const })),
];

export const FAULTS_PER_ROUND = DECK.length;
export const ROUND_MS = 70_000;

/** A pause may or may not outlast a broker's session and a command's deadline. An isolation always outlasts both. */
const HOLD_MS = {
  kill: [0, 3000],
  restart: [0, 0],
  interrupt: [0, 0],
  damage: [0, 0],
  pause: [500, 12_000],
  isolate: [15_000, 20_000],
  stall: [6000, 8000],
  cut: [0, 0],
};

/** Numbers from 0 up to 1, the same for the same seed. */
export function randomOf(seed: number | string) {
  let count = 0;
  return () => hash('sha256', `${seed} ${count++}`, 'buffer').readUInt32BE() / 2 ** 32;
}

/** In the order of their times. Faults of one track are spread over the round; those of different tracks overlap. */
export function scheduleOf(seed: number, count: number): Fault[] {
  const random = randomOf(seed);
  const faults: Fault[] = [];
  for (let round = 0; faults.length < count; round++) {
    const deck = DECK.map((kind) => ({ kind, place: random() })).sort((a, b) => a.place - b.place);
    for (const card of deck) {
      const { kind } = card;
      const peers = deck.filter((other) => trackOf(other.kind) === trackOf(kind));
      const [shortest, longest] = HOLD_MS[kind.action];
      faults.push({
        ...kind,
        instance: Math.floor(random() * (kind.target === 'broker' ? 3 : 2)),
        atMs: Math.floor(ROUND_MS * (round + (peers.indexOf(card) + random() * 0.7) / peers.length)),
        holdMs: Math.floor(shortest + random() * (longest - shortest)),
      });
    }
  }
  return faults.sort((a, b) => a.atMs - b.atMs).slice(0, count);
}
