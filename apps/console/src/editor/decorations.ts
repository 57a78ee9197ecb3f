import { type Range, StateEffect, StateField } from '@codemirror/state';
import { Decoration, type DecorationSet, EditorView, WidgetType } from '@codemirror/view';
import { parseTemplate } from '#template';
import { inConsoleWords } from '../ui/messages.js';

export interface Diagnostic {
  tone: 'danger' | 'warning';
  message: string;
  path?: string;
  line?: number;
}

const MARKS = { placeholder: Decoration.mark({ class: 'placeholder' }), escape: Decoration.mark({ class: 'escape' }) };

export const placeholders = EditorView.decorations.compute(['doc'], ({ doc }) =>
  Decoration.set(
    parseTemplate(doc.toString()).flatMap(({ kind, start, end }) =>
      kind === 'text' ? [] : MARKS[kind].range(start, end),
    ),
  ),
);

class DiagnosticWidget extends WidgetType {
  constructor(private readonly diagnostic: Diagnostic) {
    super();
  }

  override eq({ diagnostic }: DiagnosticWidget): boolean {
    return diagnostic.message === this.diagnostic.message;
  }

  toDOM(): HTMLElement {
    const { tone, message } = this.diagnostic;
    return Object.assign(document.createElement('div'), {
      className: `remark ${tone}`,
      textContent: inConsoleWords(message),
    });
  }
}

export const setDiagnostics = StateEffect.define<Diagnostic[]>();

/** Shows each diagnostic under its line, and moves it with that line until the next check. */
export const inlineDiagnostics = StateField.define<DecorationSet>({
  create: () => Decoration.none,
  update(shown, { effects, changes, newDoc }) {
    const diagnostics = effects.find((effect) => effect.is(setDiagnostics))?.value;
    if (diagnostics === undefined) return shown.map(changes);
    const widgets = diagnostics.flatMap((diagnostic): Range<Decoration>[] => {
      if (diagnostic.line === undefined || diagnostic.line > newDoc.lines) return [];
      const widget = new DiagnosticWidget(diagnostic);
      // CodeMirror drops the line break after a block widget whenever the line before it is typed in.
      // So the widget goes before the next line, if there is one.
      const { to } = newDoc.line(diagnostic.line);
      const [side, at] = to < newDoc.length ? [-1, to + 1] : [1, to];
      return [Decoration.widget({ widget, block: true, side }).range(at)];
    });
    return Decoration.set(widgets, true);
  },
  provide: (field) => EditorView.decorations.from(field),
});

export const theme = EditorView.theme({
  '&': { maxHeight: '60vh', fontSize: 'var(--code)' },
  '&.cm-focused': { outline: '2px solid var(--accent)', borderRadius: '2px' },
  '.cm-scroller': { fontFamily: 'var(--mono)', lineHeight: '1.7', overflow: 'auto' },
  '.cm-content': { minHeight: '11rem', padding: 'var(--s3) var(--s3) var(--s3) 0', caretColor: 'var(--text)' },
  '.cm-gutters': { padding: '0 var(--s1) 0 var(--s2)', border: 'none', background: 'none', color: 'var(--muted)' },
  '.cm-placeholder': { color: 'var(--muted)' },
  '.placeholder': {
    padding: '1px 0',
    borderRadius: '4px',
    background: 'var(--accent-soft)',
    color: 'var(--accent)',
    fontWeight: '600',
  },
  '.escape': { color: 'var(--muted)' },
  '.remark': { padding: '2px var(--s2)', borderLeft: '2px solid', fontFamily: 'var(--sans)', whiteSpace: 'normal' },
  '.danger': { background: 'var(--danger-soft)', color: 'var(--danger)' },
  '.warning': { background: 'var(--warning-soft)', color: 'var(--warning)' },
});
