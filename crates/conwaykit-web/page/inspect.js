// What the pattern is: its name and comments, and the period, displacement and apgcode that Identify finds.

/** @import {Finding, Identity} from "./protocol.js" */

import { define } from "./actions.js";
import { ask } from "./api.js";
import { byId, facts, make, setText } from "./dom.js";
import { withCancel } from "./notices.js";
import { counted, grouped } from "./numbers.js";
import { about, caughtUp, status } from "./session.js";
import { showPanel } from "./sidebar.js";
import { remembered } from "./signal.js";

/** @type {Record<string, [string, string]>} What it is called now, and what if it has yet to settle. */
const KINDS = {
  empty: ["Empty", "Dies out"],
  "still-life": ["Still life", "Becomes a still life"],
  oscillator: ["Oscillator", "Becomes an oscillator"],
  spaceship: ["Spaceship", "Becomes a spaceship"],
};

const finding = remembered("finding", /** @type {Finding | null} */ (null));
let identifying = false;

async function identify() {
  showPanel("inspect");
  if (identifying) return;
  identifying = true;
  await withCancel("Identifying", async (signal) => {
    await caughtUp();
    finding.value = await ask("identify", {}, signal);
  });
  identifying = false;
}

/** @param {Identity} fate */
function describeFate({ kind, period, transient, displacement, apgcode }) {
  const settled = transient === "0";
  return [
    make("strong", {}, KINDS[kind][settled ? 0 : 1]),
    facts({
      After: settled ? null : counted(transient, "generation"),
      Period: grouped(period),
      Displacement: `(${displacement.join(", ")})`,
      apgcode,
    }),
  ];
}

function showFinding() {
  const found = finding.value;
  if (found?.edition !== status.value.edition) return byId("identity").replaceChildren();
  const subject = `${found.selection ? "The selection" : "Everything"}, from generation ${grouped(found.generation)}`;
  const answer = found.fate
    ? describeFate(found.fate)
    : [make("strong", {}, "No repeat found"), `It did not repeat in ${grouped(found.limit)} generations.`];
  byId("identity").replaceChildren(...answer, make("p", { className: "hint" }, subject));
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
