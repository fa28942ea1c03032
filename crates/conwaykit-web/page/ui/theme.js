// Light and dark. The choice of the system or the notebook holds until the user makes one.

import { storage, themeHolder } from "../net/host.js";
import { define } from "./actions.js";
import { Signal } from "./signal.js";

const store = storage("localStorage");
const system = matchMedia("(prefers-color-scheme: dark)");

/** The theme's colours for the canvases, each as #rrggbb. */
export const colours = new Signal(applyTheme());

function applyTheme() {
  const root = document.documentElement;
  root.dataset.theme = themeHolder?.dataset.theme ?? store.getItem("theme") ?? (system.matches ? "dark" : "light");
  const style = getComputedStyle(root);
  /** @param {string} name */
  const colour = (name) => style.getPropertyValue(`--${name}`).trim();
  return {
    dead: colour("dead"),
    live: colour("live"),
    lines: colour("lines"),
    outside: colour("outside"),
    selection: colour("selection"),
    accent: colour("accent"),
    muted: colour("muted"),
  };
}

export function startTheme() {
  const update = () => {
    colours.value = applyTheme();
  };
  system.addEventListener("change", update);
  if (themeHolder) new MutationObserver(update).observe(themeHolder, { attributeFilter: ["data-theme"] });
  define("View", "theme", "Light or dark", ["T"], () => {
    const other = document.documentElement.dataset.theme === "dark" ? "light" : "dark";
    if (themeHolder) themeHolder.dataset.theme = other;
    else store.setItem("theme", other);
    update();
  });
}
