// A search for a spaceship of some speed, which opens what it finds.

/** @import {ShipReport, ShipResults, TaskState} from "../net/protocol.js" */

import { objectCard } from "../stage/objects.js";
import { load, status } from "../stage/session.js";
import { byId, input, make, onSubmit, setText, typed } from "../ui/dom.js";
import { showError } from "../ui/notices.js";
import { counted } from "../ui/numbers.js";
import { Background } from "./background.js";

/** @type {Background<ShipResults>} */
const search = new Background("ships", "ships");
const symmetry = typed("ships-symmetry", HTMLSelectElement);

/** @param {ShipReport} report */
function open({ apgcode, rule }) {
  return load("object", { apgcode, rule });
}

/** @param {ShipReport} report */
function shipCards(report) {
  const { apgcode, cells, population, speed } = report;
  if (!apgcode || !population) return [];
  const card = objectCard({ apgcode, cells, name: speed, count: 1 }, "Open it", () => open(report));
  card.append(make("span", { className: "caption" }, counted(population, "cell")));
  return [card];
}

/** @param {(ShipResults & TaskState) | null} results */
function show(results) {
  setText(byId("ships-activity"), results?.running?.activity ?? "");
  const report = results?.running ? null : results?.report;
  byId("ship-results").hidden = !report;
  if (!report) return;
  const words = results?.failure ?? report.message;
  setText(byId("ship-results-summary"), `${words[0].toUpperCase()}${words.slice(1)}.`);
  byId("ship-found").replaceChildren(...shipCards(report));
}

async function start() {
  const width = input("ships-width").valueAsNumber;
  await search.start({ speed: input("ships-speed").value, width: width || null, symmetry: symmetry.value || null });
  const results = search.standing.value;
  if (results?.report?.apgcode && !results.running) await open(results.report);
}

export async function startShips() {
  onSubmit("ships-form", () => start().catch(showError));
  status.watch(({ rule }) => setText(byId("ships-rule"), rule));
  search.standing.watch(show);
  await search.resume(({ request }) => {
    input("ships-speed").value = request.speed;
    input("ships-width").value = String(request.width ?? "");
    symmetry.value = request.symmetry ?? "";
  });
}
