// The built-in patterns.

/** @import {BuiltIn} from "../net/protocol.js" */

import { ask } from "../net/api.js";
import { load } from "../stage/session.js";
import { byId, input, make } from "../ui/dom.js";
import { themedThumbnail } from "../ui/thumbnail.js";

/** @param {BuiltIn} pattern */
function card({ name, description, cells }) {
  const [picture, onclick] = [themedThumbnail(cells), () => load("builtIn", { name })];
  return make("button", { type: "button", className: "card", title: description, onclick }, picture, name);
}

export async function startGallery() {
  /** @type {BuiltIn[]} */
  const patterns = await ask("patterns");
  const cards = patterns.map(card);
  const nothing = make("p", { className: "hint", hidden: true }, "No match. Try fewer words, or paste the pattern.");
  byId("gallery").append(...cards, nothing);
  const filter = input("pattern-filter");
  filter.addEventListener("input", () => {
    const words = filter.value.toLowerCase().split(/[\s_-]+/);
    patterns.forEach(({ name, description }, index) => {
      const text = `${name} ${description}`.toLowerCase();
      cards[index].hidden = !words.every((word) => text.includes(word));
    });
    nothing.hidden = cards.some(({ hidden }) => !hidden);
  });
}
