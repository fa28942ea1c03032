// Light and dark. The system's choice holds until the user makes one.

import { storage } from "../net/host.js";
import { define } from "./actions.js";
import { Signal } from "./signal.js";

const store = storage("localStorage");
const system = matchMedia("(prefers-color-scheme: dark)");

/** The theme's colours for the canvases, each as #rrggbb. */
export const colours = new Signal(applyTheme());

function applyTheme() {
  const root = document.documentElement;
  root.dataset.theme = store.getItem("theme") ?? (system.matches ? "dark" : "light");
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
  system.addEventListener("change", () => {
    colours.value = applyTheme();
  });
  define("View", "theme", "Light or dark", ["T"], () => {
    store.setItem("theme", document.documentElement.dataset.theme === "dark" ? "light" : "dark");
    colours.value = applyTheme();
  });
}
