// Controls that write their choice into the address. Each has an id, by which it keeps the focus.

import { adjust, choose, chosen } from "./address.js";
import { button, html } from "./dom.js";

/** `options` are pairs of a value and its label. */
export function menu(name, label, options, current) {
  const entries = options.map(([value, text]) =>
    html("option", { value, selected: value === current && "" }, text),
  );
  const onchange = (event) => choose({ [name]: event.target.value });
  return html(
    "label.control",
    html("span", label),
    html("select", { id: `choose-${name}`, onchange }, entries),
  );
}

export function toggle(name, label, options, current) {
  const buttons = options.map(([value, text]) =>
    button(text, () => choose({ [name]: value }), {
      id: `choose-${name}-${value}`,
      "aria-pressed": String(value === current),
    }),
  );
  return html("div.toggle.control", { role: "group", "aria-label": label }, buttons);
}

/** A menu of years between buttons for the one before and the one after. */
export function yearMenu(years, current, labelOf) {
  const step = (by, sign, label) => {
    const year = years[years.indexOf(current) + by];
    return button(sign, () => year && choose({ year }), {
      id: `year-${label}`,
      "aria-label": `The year ${label}`,
      "aria-disabled": String(!year),
    });
  };
  const options = years.map((year) => [year, labelOf(year)]);
  return html(
    "div.years.control",
    menu("year", "Year", options, current),
    step(-1, "‹", "before"),
    step(1, "›", "after"),
  );
}

/** A section that shows its title alone until it is opened; only then is `contents()` called. */
export function fold(id, title, contents) {
  const isOpen = chosen(`open-${id}`) != null;
  const opener = button(title, () => adjust({ [`open-${id}`]: isOpen ? null : 1 }), {
    id: `open-${id}`,
    "aria-expanded": String(isOpen),
  });
  return html(
    isOpen ? "section.fold" : "section.fold.control",
    { id, tabindex: -1 },
    html("h2", opener),
    isOpen && contents(),
  );
}
