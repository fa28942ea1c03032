// A soup search, with its rare finds as they come.

/** @import {Find, SoupResults, TaskState} from "../net/protocol.js" */

import { nameOf, objectCard } from "../stage/objects.js";
import { load, status } from "../stage/session.js";
import { byId, input, make, onSubmit, setText, typed, updateList } from "../ui/dom.js";
import { showError } from "../ui/notices.js";
import { counted, grouped } from "../ui/numbers.js";
import { Background } from "./background.js";
import { seekObject } from "./inspect.js";

/** @type {Background<SoupResults>} */
const search = new Background("soups", "soups");
const symmetry = typed("soups-symmetry", HTMLSelectElement);

/**
 * @param {Find} find
 * @param {string} rule
 */
function findCard(find, rule) {
  const card = objectCard(find, "Open it", () => load("object", { apgcode: find.apgcode, rule }));
  // Only the other codes hold cells.
  card.disabled = !find.apgcode.startsWith("x");
  card.append(make("span", { className: "caption" }, `× ${grouped(find.count)}`));
  if (find.speed) card.append(make("span", { className: "caption" }, find.speed));
  const isGrowth = /^(yl|zz)/.test(find.apgcode);
  const onclick = async () => {
    await load("soup", { name: find.soup, rule });
    if (!isGrowth) await seekObject(find.apgcode);
  };
  const [title, ariaLabel] = [`Go to it in ${find.soup}`, `Open a soup that leaves ${nameOf(find)}`];
  return make(
    "div",
    { className: "find" },
    card,
    make("button", { type: "button", title, ariaLabel, onclick }, "In its soup"),
  );
}

/**
 * @param {string} name
 * @param {string} remark
 * @param {string} rule
 */
function soupRow(name, remark, rule) {
  const onclick = () => load("soup", { name, rule });
  const parts = [make("span", {}, name), make("span", { className: "caption" }, remark)];
  return make("button", { type: "button", title: "Open it", onclick }, ...parts);
}

/** @param {SoupResults & TaskState} results */
function headline({ request, rule, soups, objects, kinds, running, failure }) {
  const stopped = running || soups === request.count ? "" : "The search was cancelled.";
  const left = `They left ${counted(objects, "object")} of ${counted(kinds, "kind")} under ${rule}.`;
  return [make("strong", {}, counted(soups, "soup")), `${soups > 0 ? left : ""} ${failure ?? stopped}`];
}

/** @param {(SoupResults & TaskState) | null} results */
function show(results) {
  byId("soup-results").hidden = !results;
  if (!results) return;
  const { request, rule, soups, finds, longest_lived, growing, growing_count, unsettled, unsettled_count } = results;
  setText(byId("soups-activity"), `${grouped(soups)} of ${counted(request.count, "soup")}`);
  byId("soup-results-summary").replaceChildren(...headline(results));
  /**
   * @template T
   * @param {string} id
   * @param {T[]} items
   * @param {(item: T) => HTMLElement} makeElement
   */
  const list = (id, items, makeElement) => {
    byId(`${id}-section`).hidden = items.length === 0;
    updateList(byId(id), new Map(items.map((item) => [JSON.stringify([rule, item]), () => makeElement(item)])));
  };
  list("rare-finds", finds, (find) => findCard(find, rule));
  list("longest-lived", longest_lived, ({ soup, lifespan }) => soupRow(soup, counted(lifespan, "generation"), rule));
  list("growing", growing, (soup) => soupRow(soup, "", rule));
  setText(byId("growing-heading"), `${counted(growing_count, "soup")} that grew`);
  list("unsettled", unsettled, (soup) => soupRow(soup, "", rule));
  setText(byId("unsettled-heading"), `${counted(unsettled_count, "soup")} that did not settle`);
}

function start() {
  const request = {
    count: input("soups-count").valueAsNumber,
    seed: input("soups-seed").value,
    symmetry: symmetry.value,
    size: Array(2).fill(input("soups-side").valueAsNumber),
    density: input("soups-density").valueAsNumber,
  };
  search.start(request).catch(showError);
}

export async function startSoups() {
  onSubmit("soups-form", start);
  status.watch(({ rule }) => setText(byId("soups-rule"), rule));
  search.standing.watch(show);
  await search.resume(({ request }) => {
    input("soups-count").valueAsNumber = request.count;
    input("soups-seed").value = request.seed;
    symmetry.value = request.symmetry;
    input("soups-side").valueAsNumber = request.size[0];
    input("soups-density").valueAsNumber = request.density;
  });
}
