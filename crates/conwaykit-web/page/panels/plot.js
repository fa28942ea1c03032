// The plot of recent populations.

import { status } from "../stage/session.js";
import { pen, typed } from "../ui/dom.js";
import { brief } from "../ui/numbers.js";
import { colours } from "../ui/theme.js";

/** A short history is not stretched over the whole width. */
const LEAST_SAMPLES = 40;
const MARGIN = 6;

const canvas = typed("plot", HTMLCanvasElement);
const context = pen(canvas);
const font = `10px ${getComputedStyle(canvas).fontFamily}`;

function draw() {
  const [width, height] = [canvas.width / devicePixelRatio, canvas.height / devicePixelRatio];
  context.setTransform(devicePixelRatio, 0, 0, devicePixelRatio, 0, 0);
  context.clearRect(0, 0, width, height);
  const samples = status.value.plot;
  const [least, most] = [Math.min(...samples), Math.max(...samples)];
  const [top, bottom] = [most, least].map((population) => brief(BigInt(population)));
  context.font = font;
  context.fillStyle = colours.value.muted;
  context.textAlign = "right";
  context.fillText(top, width - MARGIN, MARGIN + 8);
  if (most > least) context.fillText(bottom, width - MARGIN, height - MARGIN);

  const room = width - 2 * MARGIN - context.measureText(top).width;
  const spacing = room / (Math.max(samples.length, LEAST_SAMPLES) - 1);
  context.beginPath();
  samples.forEach((population, index) => {
    const level = most > least ? (population - least) / (most - least) : 0.5;
    context.lineTo(index * spacing, height - MARGIN - level * (height - 2 * MARGIN));
  });
  context.strokeStyle = colours.value.accent;
  context.lineWidth = 1;
  context.stroke();
  context.lineTo((samples.length - 1) * spacing, height);
  context.lineTo(0, height);
  context.fillStyle = `${colours.value.accent}26`;
  context.fill();
}

export function startPlot() {
  new ResizeObserver(() => {
    canvas.width = canvas.clientWidth * devicePixelRatio;
    canvas.height = canvas.clientHeight * devicePixelRatio;
    draw();
  }).observe(canvas);
  status.watch(draw);
  colours.watch(draw);
}
