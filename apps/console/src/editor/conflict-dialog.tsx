import { useQuery } from '@tanstack/react-query';
import type { Skill } from '#client';
import { Changes } from '../history/changes.js';
import { ClashPicker } from '../merge/clash-picker.js';
import { useSession } from '../session/session.js';
import { Dialog } from '../ui/dialog.js';
import { isRefusal, QueryResult } from '../ui/queries.js';
import { Time } from '../ui/text.js';
import type { Draft } from './draft.js';
import { mergeDrafts } from './merge-drafts.js';
import type { Sketch } from './sketch.js';

interface Props {
  base: Skill;
  mine: Draft;
  onMerge: (theirs: Skill, merged: Sketch) => void;
  onClose: () => void;
}

export function ConflictDialog({ base, mine, onMerge, onClose }: Props) {
  const { api } = useSession();
  async function theirChange() {
    const theirs = await api.skills.get(base.id);
    const diff = await api.versions
      .diff(base.id, { from: base.version, to: theirs.version })
      .catch((error: unknown) => {
        if (isRefusal(error, 'erased')) return null;
        throw error;
      });
    return { theirs, diff };
  }
  const query = useQuery({ queryKey: ['conflict', base.id, base.version], queryFn: theirChange, gcTime: 0 });
  return (
    <Dialog title="This skill changed while you were editing" onClose={onClose}>
      <QueryResult query={query}>
        {({ theirs, diff }) => (
          <>
            <p>
              <strong>{theirs.updatedBy}</strong> saved version {theirs.version} on <Time value={theirs.updatedAt} />.
              Your draft is not saved yet, and is untouched. Their change:
            </p>
            {diff ? (
              <Changes diff={diff} />
            ) : (
              <p className="muted">It cannot be shown, since version {base.version} has been erased.</p>
            )}
            <ClashPicker
              run={(merge) => mergeDrafts(merge, { base, mine, theirs })}
              onCombine={(merged) => onMerge(theirs, merged)}
              onClose={onClose}
            />
          </>
        )}
      </QueryResult>
    </Dialog>
  );
}
