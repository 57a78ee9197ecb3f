/**
 * Makes a double click one action. Its second half is ignored on a button that writes or removes, and on any
 * button or link that has taken the first one's place, as when a dialog opens or closes. Other
 * buttons, such as Next, can still be clicked in quick succession.
 */
export function ignoreSecondClicks(): void {
  let first: Element | null = null;
  function judge(event: MouseEvent) {
    const control = (event.target as Element).closest('button, a');
    if (event.detail === 1) first = control;
    if (event.detail < 2 || control === null) return;
    if (control === first && !control.matches('.primary, .destructive, main .square, dialog *')) return;
    event.preventDefault();
    event.stopPropagation();
  }
  addEventListener('click', judge, { capture: true });
}
