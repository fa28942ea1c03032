// The rule, the topology, the size and random soups.

import { define } from "./actions.js";
import { byId, input, onSubmit, setText, typed } from "./dom.js";
import { showError } from "./notices.js";
import { command, slowChange, status } from "./session.js";

const ENDLESS = ["plane", "tube", "strip"];

const [rule, size, density, seed] = ["rule", "size", "density", "seed"].map(input);
const topology = typed("topology", HTMLSelectElement);

/** The form's settings, or nothing after saying what is wrong with them. */
function settings() {
  const extents = size.value.trim().split(/\s*[x×]\s*/i);
  if (!extents.every((extent) => /^\d{1,15}$/.test(extent))) {
    showError(`“${size.value}” is not a size: write rows and columns, as in 30x50.`);
    return null;
  }
  return { rule: rule.value.trim(), topology: topology.value, size: extents.map(Number) };
}

function apply() {
  const world = settings();
  if (world) command("configure", { world });
}

function fill() {
  const world = settings();
  const chosen = seed.value ? seed.valueAsNumber : crypto.getRandomValues(new Uint32Array(1))[0];
  if (world) slowChange("Filling at random", "random", { world, density: density.valueAsNumber, seed: chosen });
}

export function startWorld() {
  size.value = "256x256";
  onSubmit("world-form", apply);
  onSubmit("random-form", fill);
  define("Pattern", "random", "Fill at random", ["Shift+R"], fill);
  status.watchPart(
    (now) => [now.document, now.rule, now.topology, now.size],
    (now) => {
      rule.value = now.rule;
      topology.value = now.topology;
      if (now.size) size.value = now.size.join("x");
      const space = ENDLESS.includes(now.topology) ? now.topology : `${now.size?.join("×")} ${now.topology}`;
      setText(byId("summary"), `${now.rule} · ${space}`);
    },
  );
}
