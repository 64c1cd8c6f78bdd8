// Pans and pinches the `.sheet` inside each `[data-zoom]`.
"use strict";

for (const frame of document.querySelectorAll("[data-zoom]")) {
  if (frame instanceof HTMLElement) makeZoomable(frame);
}

/** @param {HTMLElement} frame */
function makeZoomable(frame) {
  const MOST = 40;
  const DRAG_PIXELS = 8;
  const sheet = /** @type {HTMLElement} */ (frame.querySelector(".sheet"));
  /** @type {Map<number, {x: number, y: number}>} */
  const fingers = new Map();
  const view = { x: 0, y: 0, scale: 1 };
  // How far an edge can be pulled in, to get it out from under the buttons.
  const slack = Number(frame.dataset.slack ?? 0);
  let travelled = 0;

  const least = () => Math.min(1, frame.clientHeight / sheet.offsetHeight);

  /** A sheet that is smaller than its frame is centred, and a larger one covers it. */
  function draw() {
    if (!frame.clientWidth) return;
    /** @type {(offset: number, spare: number) => number} */
    const within = (offset, spare) => (spare >= 0 ? spare / 2 : Math.min(slack, Math.max(spare - slack, offset)));
    view.x = within(view.x, frame.clientWidth - sheet.offsetWidth * view.scale);
    view.y = within(view.y, frame.clientHeight - sheet.offsetHeight * view.scale);
    sheet.style.transform = `translate(${view.x}px, ${view.y}px) scale(${view.scale})`;
    frame.classList.toggle("zoomed", view.scale > 1);
  }

  /** @param {number} factor @param {{x: number, y: number}} [about] a point of the window that stays where it is */
  function zoom(factor, about) {
    const box = frame.getBoundingClientRect();
    const x = about ? about.x - box.left : box.width / 2;
    const y = about ? about.y - box.top : box.height / 2;
    const change = Math.min(MOST, Math.max(least(), view.scale * factor)) / view.scale;
    Object.assign(view, { x: x - (x - view.x) * change, y: y - (y - view.y) * change, scale: view.scale * change });
    draw();
  }

  /** @param {number} across @param {number} down */
  function pan(across, down) {
    view.x += across;
    view.y += down;
    draw();
  }

  /** The middle of the fingers, and how far apart they are. */
  function grip() {
    const [one, other = one] = [...fingers.values()];
    return { x: (one.x + other.x) / 2, y: (one.y + other.y) / 2, span: Math.hypot(one.x - other.x, one.y - other.y) };
  }

  frame.addEventListener("pointerdown", (event) => {
    if (!fingers.size) travelled = 0;
    fingers.set(event.pointerId, { x: event.clientX, y: event.clientY });
  });
  addEventListener("pointermove", (event) => {
    if (!fingers.has(event.pointerId)) return;
    const before = grip();
    fingers.set(event.pointerId, { x: event.clientX, y: event.clientY });
    const after = grip();
    travelled += Math.hypot(after.x - before.x, after.y - before.y) + Math.abs(after.span - before.span);
    pan(after.x - before.x, after.y - before.y);
    if (before.span) zoom(after.span / before.span, after);
  });
  addEventListener("pointerup", (event) => fingers.delete(event.pointerId));
  addEventListener("pointercancel", (event) => fingers.delete(event.pointerId));

  // The end of a drag is not a touch.
  sheet.addEventListener("click", (event) => travelled > DRAG_PIXELS && event.stopPropagation(), { capture: true });

  frame.addEventListener("wheel", (event) => {
    const pageScrolls = document.documentElement.scrollHeight > innerHeight;
    if (pageScrolls && !event.ctrlKey) return;
    event.preventDefault();
    zoom(event.deltaY < 0 ? 1.15 : 1 / 1.15, { x: event.clientX, y: event.clientY });
  });

  frame.addEventListener("keydown", (event) => {
    const factor = { "+": 1.5, "=": 1.5, "-": 1 / 1.5 }[event.key];
    const step = { ArrowLeft: [60, 0], ArrowRight: [-60, 0], ArrowUp: [0, 60], ArrowDown: [0, -60] }[event.key];
    if (event.defaultPrevented || event.ctrlKey || event.metaKey) return;
    if (factor) zoom(factor);
    if (step && view.scale > 1) {
      event.preventDefault();
      pan(step[0], step[1]);
    }
  });

  for (const button of frame.querySelectorAll("button")) {
    button.addEventListener("click", () => zoom({ in: 1.6, out: 1 / 1.6 }[button.dataset.zoomBy ?? ""] ?? 0));
  }
  frame.querySelector(".zoom-buttons")?.removeAttribute("hidden");

  // Sent to an element of the sheet, this brings it into view. A `detail` is the least width to show it at.
  sheet.addEventListener("reveal", (event) => {
    const target = /** @type {Element} */ (event.target);
    const width = /** @type {CustomEvent<number | null>} */ (event).detail;
    if (width) zoom(Math.max(least() / view.scale, width / target.getBoundingClientRect().width));
    const [box, own] = [frame.getBoundingClientRect(), target.getBoundingClientRect()];
    const isHidden = own.left < box.left || own.right > box.right || own.top < box.top || own.bottom > box.bottom;
    if (width || isHidden) pan(box.x + (box.width - own.width) / 2 - own.x, box.y + (box.height - own.height) / 2 - own.y);
  });

  new ResizeObserver(draw).observe(frame);
}
