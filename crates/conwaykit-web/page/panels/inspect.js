// What the pattern is: its name and comments, and what Identify finds.

/** @import {Fate, Finding} from "../net/protocol.js" */

import { ask } from "../net/api.js";
import { Latest } from "../net/latest.js";
import { showInventory } from "../stage/objects.js";
import { about, caughtUp, status } from "../stage/session.js";
import { define } from "../ui/actions.js";
import { byId, facts, make, setText } from "../ui/dom.js";
import { showError, showNote, withCancel } from "../ui/notices.js";
import { counted, grouped } from "../ui/numbers.js";
import { showPanel } from "../ui/sidebar.js";
import { remembered } from "../ui/signal.js";

/** @type {Record<string, [string, string]>} What it is called now, and what if it has yet to settle. */
const KINDS = {
  empty: ["Empty", "Dies out"],
  "still-life": ["Still life", "Becomes a still life"],
  oscillator: ["Oscillator", "Becomes an oscillator"],
  spaceship: ["Spaceship", "Becomes a spaceship"],
};

const finding = remembered("finding", /** @type {Finding | null} */ (null));
const identifying = new Latest();

async function identify() {
  showPanel("inspect");
  /** @param {AbortSignal} signal */
  const work = async (signal) => {
    await caughtUp();
    finding.value = await ask("identify", {}, signal);
  };
  await identifying.run((outdated) => withCancel("Identifying", work, outdated));
}

/** @param {Finding} found */
function headline({ summary, fate, limit }) {
  if (summary) return summary;
  if (!fate) return `No repeat in ${grouped(limit)} generations`;
  return KINDS[fate.kind][fate.transient === "0" ? 0 : 1];
}

/** @param {string} apgcode */
function copyButton(apgcode) {
  const onclick = () => navigator.clipboard.writeText(apgcode).then(() => showNote("Copied the apgcode."), showError);
  return make("button", { type: "button", className: "outlined", onclick }, "Copy the apgcode");
}

/** @param {Fate} fate */
function describeFate({ period, transient, displacement, apgcode }) {
  const list = facts({
    After: transient && transient !== "0" ? counted(transient, "generation") : null,
    Period: period && grouped(period),
    Displacement: displacement.some((cells) => cells !== "0") ? `(${displacement.join(", ")})` : null,
    apgcode,
  });
  return apgcode ? [list, copyButton(apgcode)] : [list];
}

function showFinding() {
  const found = finding.value?.edition === status.value.edition ? finding.value : null;
  showInventory(found?.objects ?? null);
  if (!found) return byId("identity").replaceChildren();
  const subject = `${found.selection ? "The selection" : "Everything"}, from generation ${grouped(found.generation)}`;
  byId("identity").replaceChildren(
    make("strong", {}, headline(found)),
    ...(found.fate ? describeFate(found.fate) : []),
    make("p", { className: "hint" }, subject),
  );
}

function showAbout() {
  const { name, author, comments, seed } = about.value;
  const { rule, topology, size, engine } = status.value;
  setText(byId("name"), name ?? "Untitled");
  document.title = name ? `${name} · conwaykit` : "conwaykit";
  setText(byId("comments"), comments.join("\n"));
  const space = { Rule: rule, Topology: topology, Size: size?.join("×") };
  byId("about").replaceChildren(
    facts({ Name: name, Author: author, ...space, Seed: seed?.toString(), Engine: engine }),
  );
}

export function startInspect() {
  define("Pattern", "identify", "Identify", ["I"], identify);
  finding.watch(showFinding);
  status.watchPart(({ edition }) => edition, showFinding);
  about.watch(showAbout);
  status.watchPart(({ rule, topology, size, engine }) => [rule, topology, size, engine], showAbout);
}
