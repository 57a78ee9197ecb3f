import { useQuery } from '@tanstack/react-query';
import type { Skill } from '#client';
import { Changes } from '../history/changes.js';
import { useSession } from '../session/session.js';
import { Dialog } from '../ui/dialog.js';
import { Notice } from '../ui/layout.js';
import { isRefusal, QueryResult } from '../ui/queries.js';
import { listSome, Time } from '../ui/text.js';
import { type Draft, mergeDrafts } from './draft.js';

interface Props {
  base: Skill;
  mine: Draft;
  onMerge: (theirs: Skill, draft: Draft) => void;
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
        {({ theirs, diff }) => {
          const { draft, conflicts } = mergeDrafts(base, mine, theirs);
          return (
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
              {conflicts.length === 0 ? (
                <Notice tone="success">Your changes and theirs fit together.</Notice>
              ) : (
                <Notice tone="warning">
                  You both changed: {listSome(conflicts)}. Where the changes clash your draft keeps yours, and theirs
                  stays in the history as version {theirs.version}.
                </Notice>
              )}
              <div className="row end">
                <button onClick={onClose}>Back to my draft</button>
                <button className="primary" onClick={() => onMerge(theirs, draft)}>
                  Combine and review
                </button>
              </div>
            </>
          );
        }}
      </QueryResult>
    </Dialog>
  );
}
