import { h } from "../lib/dom.js";
import { meter } from "../lib/widgets.js";

/** Each is {label, value, of, note, tone, share}. */
export const stats = (figures) =>
  h(
    "dl.stats",
    figures.map(({ label, value, of, note, tone, share }) =>
      h(
        "div.stat",
        { class: tone, "data-key": label },
        h("dt", label),
        h(
          "dd",
          h("b", value),
          of != null && ` / ${of}`,
          note && ` ${note}`,
          share != null && meter(share),
        ),
      ),
    ),
  );
