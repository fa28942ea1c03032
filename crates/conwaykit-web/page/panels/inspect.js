// What the pattern is: its name and comments, and what Identify finds.

/** @import {Inspection, Identity} from "../net/protocol.js" */

import { ask } from "../net/api.js";
import { Latest } from "../net/latest.js";
import { goToObject, showInventory } from "../stage/objects.js";
import { about, caughtUp, status } from "../stage/session.js";
import { define } from "../ui/actions.js";
import { byId, facts, make, setText } from "../ui/dom.js";
import { showError, showNote, withCancel } from "../ui/notices.js";
import { counted, grouped } from "../ui/numbers.js";
import { showPanel } from "../ui/sidebar.js";
import { remembered } from "../ui/signal.js";

const finding = remembered("finding", /** @type {Inspection | null} */ (null));
const identifying = new Latest();

async function identify() {
  /** @param {AbortSignal} signal */
  const work = async (signal) => {
    await caughtUp();
    finding.value = await ask("identify", {}, signal);
  };
  await identifying.run((outdated) => withCancel("Identifying", work, outdated));
}

/**
 * Goes to an object that the present cells end as.
 * @param {string} apgcode
 */
export async function seekObject(apgcode) {
  await identify();
  const objects = finding.value?.edition === status.value.edition ? finding.value.objects : null;
  const kind = objects?.kinds.find((kind) => kind.apgcode === apgcode);
  if (objects && kind) goToObject(kind, 0, objects.generation);
}

/** @param {string} apgcode */
function copyButton(apgcode) {
  const onclick = () => navigator.clipboard.writeText(apgcode).then(() => showNote("Copied the apgcode."), showError);
  return make("button", { type: "button", className: "outlined", onclick }, "Copy the apgcode");
}

/** @param {Identity} identity */
function describe({ lifespan, period, displacement, every, apgcode }) {
  const steps = Object.values(displacement ?? {});
  const round = every === period ? "" : ", to come round to its place";
  const list = facts({
    After: lifespan ? counted(lifespan, "generation") : null,
    // JavaScript would round a longer period than this.
    Period: period && Number.isSafeInteger(period) ? grouped(period) + round : null,
    Displacement: every && steps.some(Boolean) ? `(${steps.join(", ")}) every ${counted(every, "generation")}` : null,
    apgcode,
  });
  return apgcode ? [list, copyButton(apgcode)] : [list];
}

function showFinding() {
  const found = finding.value?.edition === status.value.edition ? finding.value : null;
  showInventory(found);
  if (!found) return byId("identity").replaceChildren();
  const subject = `${found.selection ? "The selection" : "Everything"}, from generation ${grouped(found.generation)}`;
  byId("identity").replaceChildren(
    make("strong", {}, found.identity.words),
    ...describe(found.identity),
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
  define("Pattern", "identify", "Identify", ["I"], () => {
    showPanel("inspect");
    identify();
  });
  finding.watch(showFinding);
  status.watchPart(({ edition }) => edition, showFinding);
  about.watch(showAbout);
  status.watchPart(({ rule, topology, size, engine }) => [rule, topology, size, engine], showAbout);
}
