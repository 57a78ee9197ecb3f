import { keepPreviousData, useQuery } from '@tanstack/react-query';
import { useState } from 'react';
import { type Preview, type Skill, SkillogError, type Trial } from '#client';
import { parseSlash } from '#template';
import { useSession } from '../session/session.js';
import { useDebounced } from '../ui/form.js';
import type { Diagnostic } from './decorations.js';
import { contentOf, type Draft } from './draft.js';
import { faultsOf } from './faults.js';
import { parametersOf, valueOf } from './parameters.js';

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

/** Keeps what is typed into the test form, and sends it to `compile` with `subject`, which must be plain JSON. */
function useCompiled<Subject extends object>(
  draft: Draft,
  subject: Subject,
  compile: (body: Subject & Trial) => Promise<Preview | undefined>,
) {
  const [texts, setTexts] = useState<ReadonlyMap<string, string>>(new Map());
  const [call, setCall] = useState('');
  const params = parametersOf(draft).flatMap((parameter): [string, unknown][] => {
    const text = texts.get(parameter.name);
    return text ? [[parameter.name, valueOf(text, parameter.schema)]] : [];
  });
  // The command itself may be left out, since the skill may have no slug yet.
  const callText = ['', '/'].includes(call.trim()) ? undefined : (parseSlash(call)?.text ?? call.trim());
  const trial: Trial =
    callText === undefined ? { params: Object.fromEntries(params), showGaps: true } : { text: callText };
  const request = useDebounced(JSON.stringify({ ...subject, ...trial }));

  async function check(): Promise<PreviewResult> {
    const body = JSON.parse(request) as Subject & Trial;
    try {
      const preview = await compile(body);
      const diagnostics = preview?.warnings.map((warning): Diagnostic => ({ ...warning, tone: 'warning' })) ?? [];
      return { preview, diagnostics, faults: [] };
    } catch (error) {
      if (!(error instanceof SkillogError) || error.problem.errors === undefined) throw error;
      const found = faultsOf(error);
      if (error.code !== 'invalid_params') return { diagnostics: found, faults: [] };
      // A rule such as "one of these two" fails on an empty form, where the user has done nothing wrong.
      const isBlank = body.params !== undefined && Object.keys(body.params).length === 0;
      return { diagnostics: [], faults: isBlank ? [] : found };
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
  return { query, draft, texts, setText, call, callText, setCall };
}
