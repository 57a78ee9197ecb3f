import { useQuery } from '@tanstack/react-query';
import { useState } from 'react';
import { Link } from 'wouter';
import type { Skill } from '#client';
import { useSession } from '../session/session.js';
import { Dialog } from '../ui/dialog.js';
import { Field, Form, Input } from '../ui/form.js';

/** A slug, and the place where a skill wants it. */
export type WantedSlug = Pick<Skill, 'slug' | 'scope' | 'workspaceId' | 'ownerId'>;

interface Props {
  wanted: WantedSlug;
  /** Says what a copy would hold. */
  copyHint: string;
  onChoose: (slug: string) => void;
  onClose: () => void;
}

/** Leads to the skill that holds a slug, and asks for another slug to make a copy under. */
export function SlugTakenDialog({ wanted, copyHint, onChoose, onClose }: Props) {
  const { slug, scope, workspaceId, ownerId } = wanted;
  const { api } = useSession();
  // The field starts empty, so that a second Enter on the button that opened this makes no copy.
  const [chosen, choose] = useState('');
  const queryFn = () => api.skills.list({ slug, scope }).all();
  const { data: namesakes } = useQuery({ queryKey: ['slug-holders', slug, scope], queryFn, gcTime: 0 });
  const holder = namesakes?.find((it) => it.workspaceId === workspaceId && it.ownerId === ownerId);
  return (
    <Dialog title={`The slug /${slug} is taken`} onClose={onClose}>
      <Form className="stack" onSubmit={() => onChoose(chosen.trim())}>
        <p>
          Another {scope} skill has it. To free the slug, delete or move that one.{' '}
          {holder && <Link to={`/skills/${holder.id}`}>Open the skill that has it</Link>}
        </p>
        <Field label="Or make a copy with the slug" hint={copyHint}>
          <Input
            required
            maxLength={64}
            pattern="\s*[a-z0-9]+(-[a-z0-9]+)*\s*"
            title="Lower-case letters and digits, with single hyphens between them"
            placeholder={`${slug}-2`}
            value={chosen}
            onChange={choose}
          />
        </Field>
        <div className="row end">
          <button type="button" onClick={onClose}>
            Cancel
          </button>
          <button className="primary">Make a copy</button>
        </div>
      </Form>
    </Dialog>
  );
}
