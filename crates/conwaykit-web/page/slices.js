// A slider for each axis of a grid before the two that are on the screen.

import { byId, make } from "./dom.js";
import { command, status } from "./session.js";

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
  for (const slider of sliders) {
    slider.addEventListener("input", () => command("slice", { slice: sliders.map((each) => each.valueAsNumber) }));
  }
  byId("slices").hidden = extents.length === 0;
  byId("slices").replaceChildren(...labels.map(({ label }) => label));
  return (/** @type {number[]} */ slice) => {
    slice.forEach((at, axis) => {
      if (!sliders[axis].matches(":active")) sliders[axis].valueAsNumber = at;
      labels[axis].place.textContent = `${at + 1} of ${extents[axis]}`;
    });
  };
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
    ({ slice }) => show(slice),
  );
}
