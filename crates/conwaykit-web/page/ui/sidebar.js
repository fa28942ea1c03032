// The sidebar and its tabs.

import { buttonsFor, define } from "./actions.js";
import { byId } from "./dom.js";
import { remembered } from "./signal.js";

const PANELS = ["patterns", "world", "inspect", "riddle", "soups", "ships"];

const chosen = remembered("panel", PANELS[0]);
const open = remembered("sidebar", true);

/** @param {string} panel */
export function showPanel(panel) {
  chosen.value = panel;
  open.value = true;
}

export function startSidebar() {
  PANELS.forEach((panel, index) => {
    const tab = byId(`${panel}-tab`);
    tab.addEventListener("click", () => showPanel(panel));
    tab.addEventListener("keydown", (event) => {
      const step = { ArrowLeft: PANELS.length - 1, ArrowRight: 1 }[event.key];
      if (!step) return;
      event.preventDefault();
      showPanel(PANELS[(index + step) % PANELS.length]);
      byId(`${chosen.value}-tab`).focus();
    });
    chosen.watch((current) => {
      tab.ariaSelected = String(current === panel);
      tab.tabIndex = current === panel ? 0 : -1;
      byId(panel).hidden = current !== panel;
    });
  });
  open.watch((isOpen) => {
    byId("sidebar").hidden = !isOpen;
    for (const button of buttonsFor("sidebar")) button.ariaExpanded = String(isOpen);
  });
  const digits = PANELS.map((_, index) => String(index + 1));
  define("View", "panel", "Choose a panel", digits, (key) => showPanel(PANELS[Number(key) - 1]));
  define("View", "sidebar", "Show or hide the panels", ["P"], () => {
    open.value = !open.value;
  });
}
