import { h } from "./dom.js";
import { button } from "./widgets.js";

const DEAF_MILLISECONDS = 400;

/** Shows a modal, and resolves to the value of the button pressed, or "" on Escape. */
export function ask(title, body, choices) {
  const dialog = h("dialog", { "aria-label": title }, h("h2", title), body);
  const answer = (value, { currentTarget }) => currentTarget.ariaDisabled || dialog.close(value);
  // At first no button answers, as the second half of a double click may land on one.
  const buttons = choices.map(([value, label], index) =>
    button(label, (event) => answer(value, event), {
      "aria-disabled": true,
      ...(index ? {} : { class: "primary", autofocus: true }),
    }),
  );
  setTimeout(() => {
    for (const each of buttons) each.ariaDisabled = null;
  }, DEAF_MILLISECONDS);
  dialog.append(h("div.row", buttons));
  document.body.append(dialog);
  dialog.showModal();
  return new Promise((resolve) => {
    dialog.onclose = () => {
      dialog.remove();
      resolve(dialog.returnValue);
    };
  });
}

const COPIED_MILLISECONDS = 1500;

/** The clipboard needs HTTPS and a frame's permission; without it, show the text to copy. */
export function copyButton(label, text) {
  return button(label, async ({ currentTarget }) => {
    try {
      await navigator.clipboard.writeText(text());
      currentTarget.textContent = "Copied";
      setTimeout(() => currentTarget.replaceChildren(label), COPIED_MILLISECONDS);
    } catch {
      ask(label, h("pre.selectable", text()), [["", "Close"]]);
    }
  });
}
