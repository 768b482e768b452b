// Details under the pointer, at the focus, or where one taps.

import { button, html, present } from "./dom.js";

const details = new WeakMap();
const tooltip = html("div", { id: "tooltip", role: "tooltip", hidden: "" });

/**
 * `lines()` gives a title and the lines under it. A click runs `action.run`; a tap only shows the
 * details, with the action as a button, since a finger can't hover.
 */
export function withTooltip(node, lines, action) {
  details.set(node, { lines, action });
  if (action) node.style.cursor = "pointer";
  return node;
}

export function hideTooltip() {
  tooltip.hidden = true;
}

function detailsAt(node) {
  while (node && !details.has(node)) node = node.parentNode;
  return node && details.get(node);
}

function showTooltip({ target, pageX, pageY, clientY }, isTap) {
  const found = detailsAt(target);
  tooltip.hidden = !found;
  if (!found) return;
  const [title, ...lines] = present(found.lines());
  const action = isTap && found.action && button(found.action.label, found.action.run);
  tooltip.replaceChildren(
    ...present([html("b", title), lines.map((line) => html("div", line)), action]),
  );
  tooltip.classList.toggle("tapped", isTap);
  const { offsetWidth: width, offsetHeight: height } = tooltip;
  const left = Math.min(pageX + 14, document.documentElement.clientWidth - width - 6);
  const top = clientY + height + 24 > innerHeight ? pageY - height - 14 : pageY + 18;
  tooltip.style.translate = `${Math.max(left, 6)}px ${top}px`;
}

export function listenForTooltips() {
  let isTap = false;
  document.body.append(tooltip);
  addEventListener("pointerdown", (event) => (isTap = event.pointerType !== "mouse"));
  addEventListener(
    "pointermove",
    (event) => event.pointerType === "mouse" && showTooltip(event, false),
  );
  addEventListener("focusin", ({ target }) => {
    const { x, y } = target.getBoundingClientRect();
    const spot = { pageX: x + scrollX, pageY: y + scrollY + 12, clientY: y };
    if (target.matches(":focus-visible")) showTooltip({ target, ...spot }, false);
  });
  addEventListener("keydown", (event) => event.key === "Escape" && hideTooltip());
  document.body.addEventListener("click", (event) => {
    if (isTap) showTooltip(event, true);
    else detailsAt(event.target)?.action?.run();
  });
}
