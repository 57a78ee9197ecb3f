import { expect, it } from 'vitest';
import { adviseOnContract } from './index.js';

it('gives each kind of advice where it is due', () => {
  const description = 'Something';
  const inputSchema = {
    properties: {
      fine: { $ref: '#/$defs/text' },
      bare: { description: ' ' },
      idle: { description },
      rows: { description, items: { anyOf: [{ type: 'object' }, { type: 'null' }] } },
      tone: { description, default: 'dry' },
    },
    required: ['fine', 'tone', 'typo'],
    $defs: { text: { type: 'string', description, default: null } },
  };
  const used = new Set(['fine', 'bare', 'rows', 'tone']);
  const warnings = adviseOnContract({ inputSchema, defaultParams: { spare: 1 }, strict: false }, used);
  expect(warnings.map(({ code, path }) => `${code} ${path}`)).toEqual([
    'missing_description inputSchema.properties.bare',
    'unused_parameter inputSchema.properties.idle',
    'nested_object inputSchema.properties.rows',
    'required_with_default inputSchema.properties.tone',
    'unused_parameter defaultParams.spare',
    'undeclared_required inputSchema.required',
  ]);
});
