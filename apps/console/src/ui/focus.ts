/** The control that has the focus, followed by its ancestors, which it no longer knows once it is removed. */
let focused: HTMLElement[] = [];
/** A disabled control, and the ancestor that holds the focus until the control is enabled again. */
let waiting: { control: HTMLElement; holder: HTMLElement } | undefined;

const isUsable = (element: HTMLElement) => element.checkVisibility() && !element.matches(':disabled');

/** Focuses an element that is no control. It can take the focus only until it loses it. */
function hold(element: HTMLElement): boolean {
  if (element.tabIndex < 0 && !element.hasAttribute('tabindex')) {
    element.tabIndex = -1;
    element.classList.add('holds-focus');
    element.addEventListener('blur', function release() {
      // The whole window has lost the focus, and will give it back.
      if (document.activeElement === element) return;
      element.removeEventListener('blur', release);
      element.removeAttribute('tabindex');
      element.classList.remove('holds-focus');
    });
  }
  element.focus({ preventScroll: true });
  return document.activeElement === element;
}

function rescue(): void {
  const active = document.activeElement;
  if (waiting?.holder === active && isUsable(waiting.control)) waiting.control.focus({ preventScroll: true });
  const [control, ...ancestors] = focused;
  if (control === undefined || (active !== document.body && active !== control)) return;
  if (isUsable(control)) {
    // The user has clicked on the page's background.
    if (active !== control) focused = [];
    return;
  }
  const holder = ancestors.find((ancestor) => isUsable(ancestor) && hold(ancestor));
  waiting = holder && { control, holder };
}

/**
 * When the focused control is removed or disabled, a browser drops the focus on the body, and a
 * keyboard user loses their place. This moves it to the nearest ancestor that is left instead, and
 * back again if the control is enabled. A view that knows a better place just focuses that.
 */
export function keepFocusInPlace(): void {
  document.addEventListener('focusin', (event) => {
    const path = event.composedPath().filter((target) => target instanceof HTMLElement);
    focused = path.slice(0, path.indexOf(document.body));
    waiting = undefined;
  });
  const changes = { subtree: true, childList: true, attributeFilter: ['disabled', 'hidden', 'open'] };
  new MutationObserver(rescue).observe(document.body, changes);
}
