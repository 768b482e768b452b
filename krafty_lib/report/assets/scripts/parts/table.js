// Tables that sort, and save as CSV.

import { button, download, html, present } from "./dom.js";
import { fileName } from "./saving.js";
import { theme } from "./theme.js";

// How the reader left each table, by its id, so that a redraw doesn't undo it.
const arrangements = new Map();

function csvField(value) {
  if (value == null) return "";
  if (typeof value === "number") {
    return value.toLocaleString("en", { useGrouping: false, maximumSignificantDigits: 13 });
  }
  // A spreadsheet would run a cell that starts like a formula.
  const text = String(value).replace(/^[=+\-@\t\r]/, "'$&");
  return /[",\r\n]/.test(text) ? `"${text.replaceAll('"', '""')}"` : text;
}

function saveCsv(title, columns, rows) {
  const fields = columns.flatMap((column) => column.csv ?? [[column.label, column.value]]);
  const lines = [
    fields.map(([label]) => label),
    ...rows.map((row) => fields.map(([, value]) => value(row))),
  ];
  const text = lines.map((line) => `${line.map(csvField).join(",")}\r\n`).join("");
  // Excel reads UTF-8 only after a byte order mark.
  download(fileName(title, "csv"), new Blob(["\ufeff", text], { type: "text/csv" }));
}

function sortedBy(rows, column, direction) {
  const compare = (a, b) => (typeof a === "string" ? a.localeCompare(b, "en") : a - b);
  const known = rows.filter((row) => column.value(row) != null);
  known.sort((a, b) => direction * compare(column.value(a), column.value(b)));
  return [...known, ...rows.filter((row) => column.value(row) == null)];
}

/**
 * A column has a `label` and a plain `value(row)`, and may have `show(row)` for the cell, `csv`
 * (pairs of a label and a value, to save instead) and a `kind`: "number", "prose" or "minor".
 * The first `most` rows show until the reader asks for all; on paper, `mostPrinted`.
 */
export function table({
  id,
  title,
  columns,
  rows,
  most = 10,
  mostPrinted = Infinity,
  empty = "None.",
}) {
  const arrangement = arrangements.get(id) ?? { isOpen: false };
  arrangements.set(id, arrangement);
  columns = present(columns);
  const node = html("div.table", { id });

  function rearrange(changes) {
    const focused = document.activeElement.id;
    Object.assign(arrangement, changes);
    fill();
    document.getElementById(focused)?.focus();
  }

  function heading(column, place) {
    const direction = arrangement.place === place ? arrangement.direction : 0;
    const sort = () =>
      rearrange({ place, direction: -direction || (column.kind === "number" ? -1 : 1) });
    const order = { 1: "ascending", "-1": "descending" }[direction];
    return html(
      "th",
      { scope: "col", class: column.kind, "aria-sort": order },
      button(column.label, sort, { id: `${id}-sort-${place}` }),
    );
  }

  function fill() {
    const sortColumn = columns[arrangement.place];
    const ordered = sortColumn ? sortedBy(rows, sortColumn, arrangement.direction) : rows;
    const limit = arrangement.isOpen ? Infinity : theme.isPrint ? mostPrinted : most;
    const cell = (row) => (column) =>
      html(
        "td",
        { class: column.kind, "data-label": column.label },
        column.show ? column.show(row) : String(column.value(row) ?? ""),
      );
    const body = ordered.slice(0, limit).map((row) => html("tr", columns.map(cell(row))));
    const save = button("CSV", () => saveCsv(title, columns, ordered), {
      "aria-label": `Save as CSV: ${title}`,
    });
    const more = button(
      arrangement.isOpen ? "Show fewer" : `Show all ${rows.length}`,
      () => rearrange({ isOpen: !arrangement.isOpen }),
      { id: `${id}-more`, class: "more control" },
    );
    const layout =
      columns.length > 4 || columns.some((column) => column.kind === "prose")
        ? "table.stacks"
        : "table";
    node.replaceChildren(
      ...present([
        html("div.caption", html("h3", title), rows.length && html("div.save.control", save)),
        rows.length
          ? html(
              layout,
              { "aria-label": title },
              html("thead", html("tr", columns.map(heading))),
              html("tbody", body),
            )
          : html("p.note", empty),
        rows.length > most && more,
        theme.isPrint &&
          rows.length > limit &&
          html("p.note", `The first ${limit} of ${rows.length}.`),
      ]),
    );
  }

  fill();
  return node;
}
