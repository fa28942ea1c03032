// Finding and making elements. Text always goes in as text nodes, never as markup.

/**
 * @template {HTMLElement} T
 * @param {string} id
 * @param {new () => T} type
 * @returns {T}
 */
export function typed(id, type) {
  const found = document.getElementById(id);
  if (!(found instanceof type)) throw new Error(`the page has no ${type.name} called ${id}`);
  return found;
}

/** @param {string} id */
export const byId = (id) => typed(id, HTMLElement);

/** @param {string} id */
export const input = (id) => typed(id, HTMLInputElement);

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {NoInfer<Partial<HTMLElementTagNameMap[Tag]>>} properties
 * @param {(Node | string)[]} children
 * @returns {HTMLElementTagNameMap[Tag]}
 */
export function make(tag, properties, ...children) {
  const element = document.createElement(tag);
  Object.assign(element, properties);
  element.append(...children);
  return element;
}

/**
 * Sets an element's text only if it differs, since most frames change little and layout is dear.
 * @param {Element} element
 * @param {string} text
 */
export function setText(element, text) {
  if (element.textContent !== text) element.textContent = text;
}

/**
 * A list of labelled values, without those that are missing.
 * @param {Record<string, string | null | undefined>} values
 */
export function facts(values) {
  const rows = Object.entries(values).flatMap(([label, value]) =>
    value ? [make("dt", {}, label), make("dd", {}, value)] : [],
  );
  return make("dl", { className: "facts" }, ...rows);
}

/**
 * @param {HTMLCanvasElement} canvas
 * @param {CanvasRenderingContext2DSettings} [settings]
 */
export function pen(canvas, settings) {
  const context = canvas.getContext("2d", settings);
  if (!context) throw new Error("this browser cannot draw on a canvas");
  return context;
}

/** Gives the keys to the cells, in whichever view is on. */
export function focusStage() {
  byId(byId("cubes").hidden ? "cells" : "cubes").focus();
}

/**
 * A dialog hands the focus back when it closes. That should be to the cells, or the next Space would open it again.
 * @param {string} id
 */
export function showDialog(id) {
  focusStage();
  typed(id, HTMLDialogElement).showModal();
}

/**
 * @param {string} id
 * @param {() => unknown} handle
 */
export function onSubmit(id, handle) {
  byId(id).addEventListener("submit", (event) => {
    event.preventDefault();
    handle();
  });
}

/** @param {number} milliseconds */
export const sleep = (milliseconds) => new Promise((wake) => setTimeout(wake, milliseconds));

/**
 * A function that has `paint` called before the screen is next refreshed, once however often it is called.
 * @param {() => void} paint
 */
export function onNextPaint(paint) {
  let isScheduled = false;
  return () => {
    if (isScheduled) return;
    isScheduled = true;
    requestAnimationFrame(() => {
      isScheduled = false;
      paint();
    });
  };
}

/**
 * Makes a list hold an element for each key, and keeps those that it has, so that a click or the focus is not lost.
 * @param {HTMLElement} list
 * @param {Map<string, () => HTMLElement>} makers
 */
export function updateList(list, makers) {
  const kept = new Map([...list.children].map((child) => [child.getAttribute("data-key") ?? "", child]));
  for (const [key, child] of kept) if (!makers.has(key)) child.remove();
  [...makers].forEach(([key, makeElement], index) => {
    const element = kept.get(key) ?? makeElement();
    element.setAttribute("data-key", key);
    if (list.children[index] !== element) list.insertBefore(element, list.children[index] ?? null);
  });
}
