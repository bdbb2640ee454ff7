// A control with `data-key` is worked by that key, unless the reviewer is typing.

export const isBox = (element) => element.matches("textarea, select, input:not([type=checkbox])");

export const isShortcut = (event) =>
  !(event.ctrlKey || event.metaKey || event.altKey || event.defaultPrevented || isBox(event.target));

window.addEventListener("keydown", (event) => {
  // A key that is held down must not label one chart after another.
  if (!isShortcut(event) || event.repeat) return;
  const control = document.querySelector(`[data-key="${CSS.escape(event.key.toLowerCase())}"]`);
  if (!control) return;
  event.preventDefault();
  if (isBox(control)) control.focus();
  else control.click();
});

// The Back button must not bring back a page as it was before a label was given.
window.addEventListener("pageshow", (event) => event.persisted && location.reload());
