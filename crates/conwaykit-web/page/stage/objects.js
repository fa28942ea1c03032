// Objects by name: the list that leads to each, and the label on the one under the pointer.

/** @import {Cell, Rect} from "./geometry.js" */
/** @import {Inspection, ObjectList, PointedObject, ObjectCount} from "../net/protocol.js" */

import { ask } from "../net/api.js";
import { Latest } from "../net/latest.js";
import { byId, make, setText, sleep } from "../ui/dom.js";
import { showError } from "../ui/notices.js";
import { counted, grouped } from "../ui/numbers.js";
import { Signal } from "../ui/signal.js";
import { themedThumbnail } from "../ui/thumbnail.js";
import { aim, editable, pointedCell } from "./cursor.js";
import { toRect } from "./geometry.js";
import { command, status } from "./session.js";
import { camera, density, fittedTo } from "./viewport.js";

/** How long the pointer rests before the object under it is named. */
const REST_MS = 350;
/** The pointer may miss an object by so many pixels, unless that is more cells than an object is wide. */
const SLACK = { pixels: 3, mostCells: 24n };

/** An object that is pointed out for as long as its generation is on show. */
const named = new Signal(/** @type {{rect: Rect, label: string, generation: string, edition: number} | null} */ (null));

/** The rectangle to mark on the cells. */
export const spotlight = new Signal(/** @type {Rect | null} */ (null));

const naming = new Latest();

/** @param {{name: string | null, apgcode: string}} object */
export const nameOf = ({ name, apgcode }) => name ?? apgcode;

/**
 * A button with an object's picture and name.
 * @param {ObjectCount} counted
 * @param {string} title
 * @param {() => unknown} onclick
 */
export function objectCard(counted, title, onclick) {
  const [picture, name] = [themedThumbnail(counted.cells ?? []), make("span", { className: "name" }, nameOf(counted))];
  return make(
    "button",
    { type: "button", className: "card", title: `${counted.apgcode}\n${title}`, onclick },
    picture,
    name,
  );
}

/**
 * Goes to the generation and the place of one object in a list, and points it out.
 * @param {ObjectList["kinds"][number]} kind
 * @param {number} index
 * @param {string} generation
 */
export function goToObject(kind, index, generation) {
  const rect = toRect(kind.places[index]);
  const label = kind.count > 1 ? `${nameOf(kind)}, ${index + 1} of ${grouped(kind.count)}` : nameOf(kind);
  naming.abandon();
  named.value = { rect, label, generation, edition: status.value.edition };
  camera.value = fittedTo(rect);
  command("reach", { generation });
}

/**
 * A card that goes to the next object of its kind at each click.
 * @param {ObjectList["kinds"][number]} kind
 * @param {string} generation
 */
function leadingCard(kind, generation) {
  let visits = 0;
  const card = objectCard(kind, "Go to it", () => goToObject(kind, visits++ % kind.places.length, generation));
  card.append(make("span", { className: "caption" }, `× ${grouped(kind.count)}`));
  return card;
}

/** @param {Inspection | null} inspection */
export function showInventory(inspection) {
  const { generation = "0", kinds = [], unsettled = 0 } = inspection?.objects ?? {};
  byId("inventory").hidden = kinds.length === 0;
  setText(byId("no-objects"), inspection?.no_objects ? `No list of objects: ${inspection.no_objects}.` : "");
  setText(byId("inventory-heading"), `Objects in generation ${grouped(generation)}`);
  setText(byId("inventory-rest"), unsettled > 0 ? `Besides these, ${counted(unsettled, "cell")} in no object.` : "");
  byId("inventory-cards").replaceChildren(...kinds.map((kind) => leadingCard(kind, generation)));
}

/** @param {PointedObject} object */
function describe(object) {
  const period = object.period > 1 ? ` of period ${grouped(object.period)}` : "";
  return `${nameOf(object)} · ${object.kind.replace("-", " ")}${period}`;
}

/**
 * @param {Cell} pointed
 * @param {AbortSignal} signal
 */
async function nameObjectAt(pointed, signal) {
  const cell = editable(pointed);
  const slack = (BigInt(SLACK.pixels) << BigInt(camera.value.scale)) / BigInt(camera.value.cellSize);
  if (!cell || slack > SLACK.mostCells) return;
  await sleep(REST_MS);
  const { generation, edition } = status.value;
  /** @type {PointedObject | null} */
  const object = await ask("object", { cell, slack: Number(slack) }, signal);
  if (!object) return;
  const place = toRect(object.place);
  // On a wrapped copy of the grid, it is the copy that is marked.
  const rect = { ...place, x: place.x + pointed.x - cell.x, y: place.y + pointed.y - cell.y };
  named.value = { rect, label: describe(object), generation, edition };
}

function followPointer() {
  let last = "";
  const onChange = () => {
    const [cell, { playing, generation, edition, population }] = [pointedCell(), status.value];
    const now = cell && !playing && population !== "0" ? `${cell.x} ${cell.y} ${generation} ${edition}` : "";
    if (now === last) return;
    last = now;
    named.value = null;
    if (cell && now) naming.run((signal) => nameObjectAt(cell, signal)).catch(showError);
    else naming.abandon();
  };
  for (const signal of [aim, camera, status]) signal.watch(onChange);
}

function showLabel() {
  const { generation, edition } = status.value;
  const shown = named.value?.generation === generation && named.value.edition === edition ? named.value : null;
  const [label, eye] = [byId("object-label"), camera.value];
  spotlight.value = shown?.rect ?? null;
  label.hidden = !shown || !eye.showsPartOf(shown.rect);
  if (!shown || label.hidden) return;
  setText(label, shown.label);
  const { x, y, width } = shown.rect;
  const middle = (eye.screenX(x) + eye.screenX(x + width)) / 2 / density();
  const left = Math.min(middle - label.offsetWidth / 2, eye.width / density() - label.offsetWidth);
  const top = eye.screenY(y) / density() - label.offsetHeight - 6;
  label.style.translate = `${Math.max(left, 0)}px ${Math.max(top, 0)}px`;
}

export function startObjects() {
  followPointer();
  for (const signal of [named, camera, status]) signal.watch(showLabel);
}
