import { keepPreviousData, useQuery } from '@tanstack/react-query';
import { useState } from 'react';
import { type JsonObject, type Preview, type SkillDraft, SkillogError } from '#client';
import { useSession } from '../session/session.js';
import { useSettled } from '../ui/use-settled.js';
import type { Remark } from './decorations.js';
import { contentOf, type Draft } from './draft.js';
import { parametersOf, standInFor, valueOf } from './parameters.js';

const SLUG = /^(?=.{1,64}$)[a-z0-9]+(-[a-z0-9]+)*$/;

interface Checked {
  preview?: Preview;
  /** About the draft. */
  remarks: Remark[];
  /** About the values in the test form. */
  faults: Remark[];
}

/** Has the server check and compile the draft whenever the typing pauses. */
export function usePreview(draft: Draft) {
  const { api } = useSession();
  const [texts, setTexts] = useState<ReadonlyMap<string, string>>(new Map());
  const parameters = parametersOf(draft);
  const params = parameters.flatMap((parameter): [string, unknown][] => {
    const { name, isRequired, fallback } = parameter;
    const text = texts.get(name) ?? '';
    if (text !== '') return [[name, valueOf(text, parameter)]];
    return isRequired && fallback === undefined ? [[name, standInFor(parameter)]] : [];
  });
  const skill = {
    ...contentOf(draft),
    name: draft.name || undefined,
    slug: SLUG.test(draft.slug) ? draft.slug : undefined,
  };
  const request = useSettled(JSON.stringify({ skill, params: Object.fromEntries(params) }));

  async function check(): Promise<Checked> {
    const body = JSON.parse(request) as { skill: SkillDraft; params: JsonObject };
    if (body.skill.template === '') return { remarks: [], faults: [] };
    try {
      const preview = await api.skills.preview(body);
      return { preview, remarks: preview.warnings.map((warning) => ({ ...warning, tone: 'warning' })), faults: [] };
    } catch (error) {
      if (!(error instanceof SkillogError) || error.problem.errors === undefined) throw error;
      const found = error.problem.errors.map((fault): Remark => ({ ...fault, tone: 'danger' }));
      return error.code === 'invalid_params' ? { remarks: [], faults: found } : { remarks: found, faults: [] };
    }
  }
  const query = useQuery({
    queryKey: ['preview', request],
    queryFn: check,
    placeholderData: keepPreviousData,
    gcTime: 0,
    staleTime: 'static',
  });
  const setText = (name: string, text: string) => setTexts(new Map(texts).set(name, text));
  return { query, parameters, texts, setText };
}
