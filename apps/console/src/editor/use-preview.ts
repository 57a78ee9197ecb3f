import { keepPreviousData, useQuery } from '@tanstack/react-query';
import { useState } from 'react';
import { type JsonObject, type Preview, type Skill, SkillogError } from '#client';
import { useSession } from '../session/session.js';
import { useDebounced } from '../ui/form.js';
import type { Diagnostic } from './decorations.js';
import { contentOf, type Draft } from './draft.js';
import { parametersOf, sampleValueFor, valueOf } from './parameters.js';

const SLUG = /^(?=.{1,64}$)[a-z0-9]+(-[a-z0-9]+)*$/;

interface PreviewResult {
  preview?: Preview;
  /** Errors and warnings in the draft itself. */
  diagnostics: Diagnostic[];
  /** Errors in the values of the test form. */
  faults: Diagnostic[];
}

/** Has the server check and compile the draft whenever the typing pauses. Saved files need no check. */
export function usePreview(draft: Draft, base: Skill | undefined) {
  const { api } = useSession();
  const skill = {
    ...contentOf(draft),
    files: draft.files === base?.files ? undefined : draft.files,
    name: draft.name || undefined,
    slug: SLUG.test(draft.slug) ? draft.slug : undefined,
  };
  return useCompiled(draft, { skill }, async (body) =>
    body.skill.template === '' ? undefined : api.skills.preview(body),
  );
}

/** Has the server compile a saved version from what it stores. */
export function useVersionPreview(skill: Skill) {
  const { api } = useSession();
  const { id, version } = skill;
  return useCompiled(skill, { id, version }, ({ id, ...body }) => api.skills.test(id, body));
}

/** Keeps the values of the test form, and sends them to `compile` with `subject`, which must be plain JSON. */
function useCompiled<Subject extends object>(
  draft: Draft,
  subject: Subject,
  compile: (body: Subject & { params: JsonObject }) => Promise<Preview | undefined>,
) {
  const [texts, setTexts] = useState<ReadonlyMap<string, string>>(new Map());
  const parameters = parametersOf(draft);
  const params = parameters.flatMap((parameter): [string, unknown][] => {
    const { name, isRequired, defaultValue } = parameter;
    const text = texts.get(name) ?? '';
    if (text !== '') return [[name, valueOf(text, parameter)]];
    return isRequired && defaultValue === undefined ? [[name, sampleValueFor(parameter)]] : [];
  });
  const request = useDebounced(JSON.stringify({ ...subject, params: Object.fromEntries(params) }));

  async function check(): Promise<PreviewResult> {
    try {
      const preview = await compile(JSON.parse(request) as Subject & { params: JsonObject });
      const diagnostics = preview?.warnings.map((warning): Diagnostic => ({ ...warning, tone: 'warning' })) ?? [];
      return { preview, diagnostics, faults: [] };
    } catch (error) {
      if (!(error instanceof SkillogError) || error.problem.errors === undefined) throw error;
      const found = error.problem.errors.map((fault): Diagnostic => ({ ...fault, tone: 'danger' }));
      return error.code === 'invalid_params' ? { diagnostics: [], faults: found } : { diagnostics: found, faults: [] };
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
