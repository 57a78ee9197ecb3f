import { useId, useState } from 'react';
import { Notice } from '../ui/layout.js';
import { listSome, withVisibleControls } from '../ui/text.js';
import { type Clash, type Kept, Merge } from './merge.js';
import './merge.css';

interface Props<Merged> {
  /** Merges the two edits. It runs again after each pick. */
  run: (merge: Merge) => Merged;
  onCombine: (merged: Merged) => void;
  onClose: () => void;
}

/** The end of a dialog about a colleague's save. It asks what to keep of each clash, and gives the merged result. */
export function ClashPicker<Merged>({ run, onCombine, onClose }: Props<Merged>) {
  const [picks, setPicks] = useState<ReadonlyMap<string, Kept>>(new Map());
  const merge = new Merge(picks);
  const merged = run(merge);
  const { clashes } = merge;
  return (
    <>
      {clashes.length === 0 ? (
        <Notice tone="success">Your changes and theirs fit together.</Notice>
      ) : (
        <Notice tone="warning">
          You both changed: {listSome(clashes.map(({ title }) => title))}. Pick what to keep. All the other changes are
          combined.
        </Notice>
      )}
      {clashes.map((clash) => (
        <ClashChoice key={clash.id} clash={clash} onPick={(kept) => setPicks(new Map(picks).set(clash.id, kept))} />
      ))}
      <div className="row end">
        <button type="button" onClick={onClose}>
          Back to my draft
        </button>
        <button type="button" className="primary" onClick={() => onCombine(merged)}>
          Combine and review
        </button>
      </div>
    </>
  );
}

function ClashChoice({ clash, onPick }: { clash: Clash; onPick: (kept: Kept) => void }) {
  const group = useId();
  const options: Kept[] = clash.both === undefined ? ['mine', 'theirs'] : ['mine', 'theirs', 'both'];
  return (
    <fieldset className="clash">
      <legend>{clash.title}</legend>
      {options.map((kept) => (
        <div key={kept}>
          <label className="checkbox">
            <input type="radio" name={group} checked={clash.kept === kept} onChange={() => onPick(kept)} />
            Keep {kept}
          </label>
          {clash[kept] ? (
            <pre tabIndex={0}>{clash[kept].split('\n').map(withVisibleControls).join('\n')}</pre>
          ) : (
            <p className="muted">{clash[kept] === undefined ? 'Removed' : 'Empty'}</p>
          )}
        </div>
      ))}
    </fieldset>
  );
}
