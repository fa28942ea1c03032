// The rule, the topology, the size and random soups.

import { command, slowChange, status } from "../stage/session.js";
import { define } from "../ui/actions.js";
import { byId, input, onSubmit, setText, typed } from "../ui/dom.js";
import { showError } from "../ui/notices.js";

const ENDLESS = ["plane", "tube", "strip"];
const FLAT_SIZE = "256x256";
/** With 26 neighbours, a half-full grid is so crowded that it dies at once. */
const DENSITIES = { flat: "0.5", deep: "0.2" };

const [rule, size, density, seed] = ["rule", "size", "density", "seed"].map(input);
const topology = typed("topology", HTMLSelectElement);

const writtenExtents = () => size.value.trim().split(/\s*[x×]\s*/i);

/** Suits the density to the number of axes, until the user chooses one. */
function suggestDensity() {
  density.defaultValue = writtenExtents().length > 2 ? DENSITIES.deep : DENSITIES.flat;
}

/** The form's settings, or nothing after saying what is wrong with them. */
function settings() {
  const extents = writtenExtents();
  if (!extents.every((extent) => /^\d{1,15}$/.test(extent))) {
    showError(`“${size.value}” is not a size: write rows and columns, as in 30x50.`);
    return null;
  }
  return { rule: rule.value.trim(), topology: topology.value, size: extents.map(Number) };
}

function apply() {
  const world = settings();
  if (!world) return;
  const staysEndless = ENDLESS.includes(world.topology) && !status.value.size;
  if (staysEndless && world.size.length !== 2)
    showError(`The plane has two axes. For ${size.value}, choose Torus or Box.`);
  else command("configure", { world });
}

function fill() {
  if (!density.validity.valid) return showError("The density in the World panel must be from 0 to 1, such as 0.5.");
  if (!seed.validity.valid) return showError("The seed in the World panel must be a whole number below 2³², or blank.");
  const world = settings();
  const chosen = seed.value ? seed.valueAsNumber : crypto.getRandomValues(new Uint32Array(1))[0];
  if (world) slowChange("Filling at random", "random", { world, density: density.valueAsNumber, seed: chosen }, true);
}

export function startWorld() {
  size.value = FLAT_SIZE;
  size.addEventListener("input", suggestDensity);
  onSubmit("world-form", apply);
  onSubmit("random-form", fill);
  define("Pattern", "random", "Fill at random", ["Shift+R"], fill);
  status.watchPart(
    (now) => [now.document, now.rule, now.topology, now.size],
    (now) => {
      rule.value = now.rule;
      // A file may have a topology that the list lacks.
      Object.assign(byId("own-topology"), { value: now.topology, textContent: now.topology });
      topology.value = now.topology;
      if (now.size) size.value = now.size.join("x");
      else if (writtenExtents().length !== 2) size.value = FLAT_SIZE;
      suggestDensity();
      const space = ENDLESS.includes(now.topology) ? now.topology : `${now.size?.join("×")} ${now.topology}`;
      setText(byId("summary"), `${now.rule} · ${space}`);
    },
  );
}
