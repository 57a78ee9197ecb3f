import { randomInt } from 'node:crypto';
import type { Span } from './finding.js';
import { checkMatchCount } from './workload.js';

const ROOT = 0;
/** The hash factors are random, so that no text can be crafted to cause collisions. */
const NODE_FACTOR = randomInt(2 ** 32) | 1;
const UNIT_FACTOR = randomInt(2 ** 32) | 1;

/**
 * Searches for many strings at once with the Aho-Corasick algorithm, in linear time. It uses typed
 * arrays, because a megabyte of strings makes a million nodes.
 */
export class Automaton {
  /** An open-addressed table of nodes, by their parent and the code unit that leads to them. */
  private readonly edges: Int32Array;
  private readonly hashShift: number;
  private readonly parent: Int32Array;
  private readonly unit: Uint16Array;
  /** For each node, the node of its longest proper suffix: the failure link. */
  private readonly fallback: Int32Array;
  /** For each node, the node of the longest value that ends there, or 0. */
  private readonly matched: Int32Array;
  private readonly depth: Int32Array;
  private nodes = 1;

  constructor(values: readonly string[]) {
    const capacity = values.reduce((sum, value) => sum + value.length, 1);
    this.hashShift = Math.clz32(capacity) - 1;
    this.edges = new Int32Array(2 ** (32 - this.hashShift));
    this.parent = new Int32Array(capacity);
    this.unit = new Uint16Array(capacity);
    this.fallback = new Int32Array(capacity);
    this.matched = new Int32Array(capacity);
    this.depth = new Int32Array(capacity);

    // The trie is built level by level, since a node's fallback is shallower than the node.
    let paths = values.map((value) => ({ value, node: ROOT }));
    for (let depth = 1; paths.length > 0; depth++) {
      for (const path of paths) {
        path.node = this.grow(path.node, path.value.charCodeAt(depth - 1));
        this.depth[path.node] = depth;
        if (path.value.length === depth) this.matched[path.node] = path.node;
      }
      paths = paths.filter(({ value }) => value.length > depth);
    }
  }

  /** Finds the longest accepted value that ends at each index. `mayEndAt` skips an index early. */
  find(text: string, accepts: (span: Span) => boolean, mayEndAt?: (end: number) => boolean): Span[] {
    const spans: Span[] = [];
    let node = ROOT;
    for (let end = 1; end <= text.length; end++) {
      node = this.step(node, text.charCodeAt(end - 1));
      if (!this.matched[node] || mayEndAt?.(end) === false) continue;
      for (let value = this.matched[node]; value; value = this.matched[this.fallback[value] ?? ROOT]) {
        const span = { start: end - (this.depth[value] ?? 0), end };
        if (!accepts(span)) continue;
        checkMatchCount(spans.push(span));
        break;
      }
    }
    return spans;
  }

  private grow(parent: number, unit: number): number {
    const slot = this.slotOf(parent, unit);
    const existing = this.edges[slot];
    if (existing) return existing;

    const node = this.nodes++;
    const fallback = parent === ROOT ? ROOT : this.step(this.fallback[parent] ?? ROOT, unit);
    this.edges[slot] = node;
    this.parent[node] = parent;
    this.unit[node] = unit;
    this.fallback[node] = fallback;
    this.matched[node] = this.matched[fallback] ?? 0;
    return node;
  }

  private step(from: number, unit: number): number {
    for (let node = from; ; node = this.fallback[node] ?? ROOT) {
      const child = this.edges[this.slotOf(node, unit)];
      if (child) return child;
      if (node === ROOT) return ROOT;
    }
  }

  /** The slot that holds this edge, or the free one where it belongs. */
  private slotOf(parent: number, unit: number): number {
    const mixed = Math.imul(parent, NODE_FACTOR) + Math.imul(unit, UNIT_FACTOR);
    let slot = Math.imul(mixed ^ (mixed >>> 15), NODE_FACTOR) >>> this.hashShift;
    for (let node = this.edges[slot]; node; node = this.edges[slot]) {
      if (this.parent[node] === parent && this.unit[node] === unit) break;
      slot = (slot + 1) & (this.edges.length - 1);
    }
    return slot;
  }
}
