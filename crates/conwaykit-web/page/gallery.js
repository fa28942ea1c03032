// The built-in patterns.

/** @import {BuiltIn} from "./protocol.js" */

import { ask } from "./api.js";
import { byId, input, make } from "./dom.js";
import { command } from "./session.js";
import { colours } from "./theme.js";
import { drawThumbnail, makeThumbnail } from "./thumbnail.js";

/** @param {BuiltIn} pattern */
function card({ name, description, cells }) {
  const picture = makeThumbnail();
  colours.watch(() => drawThumbnail(picture, cells, false));
  const onclick = () => command("builtIn", { name });
  return make("button", { type: "button", className: "card", title: description, onclick }, picture, name);
}

export async function startGallery() {
  /** @type {BuiltIn[]} */
  const patterns = await ask("patterns");
  const cards = patterns.map(card);
  const nothing = make("p", { className: "hint", hidden: true }, "No match.");
  byId("gallery").append(...cards, nothing);
  const filter = input("pattern-filter");
  filter.addEventListener("input", () => {
    patterns.forEach(({ name, description }, index) => {
      cards[index].hidden = !`${name} ${description}`.toLowerCase().includes(filter.value.trim().toLowerCase());
    });
    nothing.hidden = cards.some(({ hidden }) => !hidden);
  });
}
