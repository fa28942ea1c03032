// The icons, as outlines on a square of 24 units.

/** @type {Record<string, string>} */
const OUTLINES = {
  back: "M17 6v12l-9-6zM6 6v12",
  close: "M6 6l12 12M18 6L6 18",
  copy: "M9 9h11v11H9zM15 6V4H4v11h2",
  cubes: "M12 3l8 4.5v9L12 21l-8-4.5v-9zM4 7.5l8 4.5 8-4.5M12 12v9",
  delete: "M4 7h16M9 7V4h6v3M6 7l1 13h10l1-13M10 11v5M14 11v5",
  draw: "M4 20l1-5L16 4l4 4L9 19zM13.5 6.5l4 4",
  erase: "M8 20l-5-5L14 4l7 7-9 9zM8 10l7 7M12 20h9",
  fit: "M4 9V4h5M15 4h5v5M20 15v5h-5M9 20H4v-5M10 10h4v4h-4z",
  "flip-across": "M12 3v18M8 7v10H3zM16 7v10h5z",
  "flip-down": "M3 12h18M7 8h10V3zM7 16h10v5z",
  "go-to": "M12 5a7 7 0 100 14 7 7 0 000-14M12 2v6M12 16v6M2 12h6M16 12h6",
  help: "M12 3a9 9 0 100 18 9 9 0 000-18M9.5 9.5a2.5 2.5 0 113.7 2.2c-.8.5-1.2 1-1.2 1.8M12 16.7v.1",
  minus: "M6 12h12",
  new: "M6 3h8l5 5v13H6zM14 3v5h5",
  open: "M3 19V5h6l2 3h8v3M3 19l3-8h16l-3 8z",
  pan: "M12 3v18M3 12h18M9 6l3-3 3 3M9 18l3 3 3-3M6 9l-3 3 3 3M18 9l3 3-3 3",
  paste: "M9 3h6v4H9zM9 5H5v16h14V5h-4M9 12h6M9 16h4",
  pause: "M7 5h3v14H7zM14 5h3v14h-3z",
  play: "M8 5v14l11-7z",
  plus: "M6 12h12M12 6v12",
  redo: "M15 5l5 5-5 5M20 10H9a5 5 0 000 10h3",
  reset: "M4 4v5h5M4.5 9A8 8 0 114 13",
  rotate: "M20 4v5h-5M19.5 9A8 8 0 1020 13",
  save: "M12 4v11M7 11l5 5 5-5M4 17v3h16v-3",
  select: "M4 7V4h3M10.5 4h3M17 4h3v3M20 10.5v3M20 17v3h-3M13.5 20h-3M7 20H4v-3M4 13.5v-3",
  sidebar: "M3 5h18v14H3zM15 5v14",
  step: "M7 6v12l9-6zM18 6v12",
  theme: "M20 14.5A8.5 8.5 0 019.5 4 8.5 8.5 0 1020 14.5z",
  tint: "M12 3c4 5 6 8 6 11.5a6 6 0 01-12 0C6 11 8 8 12 3zM9.5 15a2.5 2.5 0 002.5 2.5",
  undo: "M9 5l-5 5 5 5M4 10h11a5 5 0 010 10h-3",
};

const SVG = "http://www.w3.org/2000/svg";

/** @param {string} name */
export function icon(name) {
  const path = document.createElementNS(SVG, "path");
  path.setAttribute("d", OUTLINES[name]);
  const picture = document.createElementNS(SVG, "svg");
  picture.setAttribute("viewBox", "0 0 24 24");
  picture.classList.add("icon");
  picture.ariaHidden = "true";
  picture.append(path);
  return picture;
}

/** Gives each element with `data-icon` its icon. */
export function addIcons() {
  for (const element of document.querySelectorAll("[data-icon]")) {
    element.prepend(icon(element.getAttribute("data-icon") ?? ""));
  }
}
