// A slider for each axis of a grid before the two that are on the screen.

import { Latest } from "../net/latest.js";
import { byId, make } from "../ui/dom.js";
import { command, status } from "./session.js";

const sliding = new Latest();

/** @param {number[]} extents */
function build(extents) {
  const sliders = extents.map((extent, axis) => {
    const ariaLabel = extents.length > 1 ? `Slice ${axis + 1}` : "Slice";
    return make("input", { type: "range", min: "0", max: String(extent - 1), ariaLabel });
  });
  const labels = sliders.map((slider) => {
    const place = make("span", {});
    return { place, label: make("label", {}, slider.ariaLabel ?? "", slider, place) };
  });
  const show = () => {
    // An answer to an earlier change must not pull a slider back.
    const slice = sliding.pending ? sliders.map((slider) => slider.valueAsNumber) : status.value.slice;
    sliders.forEach((slider, axis) => {
      slider.valueAsNumber = slice[axis];
      labels[axis].place.textContent = `${slice[axis] + 1} of ${extents[axis]}`;
    });
  };
  const send = () => command("slice", { slice: sliders.map((slider) => slider.valueAsNumber) });
  for (const slider of sliders) slider.addEventListener("input", () => sliding.run(send).then(show));
  byId("slices").hidden = extents.length === 0;
  byId("slices").replaceChildren(...labels.map(({ label }) => label));
  return show;
}

export function startSlices() {
  let show = build([]);
  status.watchPart(
    ({ size }) => size,
    ({ size }) => {
      show = build(size?.slice(0, -2) ?? []);
    },
  );
  status.watchPart(
    ({ size, slice }) => [size, slice],
    () => show(),
  );
}
