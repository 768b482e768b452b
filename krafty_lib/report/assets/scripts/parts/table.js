// Tables that sort, and save as CSV.

import { adjust, chosen } from "./address.js";
import { button, download, html, note, present } from "./dom.js";
import { fileName } from "./saving.js";
import { theme } from "./theme.js";

const ORDERS = { 1: "ascending", "-1": "descending" };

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
  columns = present(columns);
  // The address has the column to sort by, counted from 1, and negative for a falling order.
  const order = Number(chosen(`sort-${id}`));
  const isOpen = chosen(`all-${id}`) != null;
  const sortColumn = columns[Math.abs(order) - 1];
  const ordered = sortColumn ? sortedBy(rows, sortColumn, Math.sign(order)) : rows;
  const limit = isOpen ? Infinity : theme.isPrint ? mostPrinted : most;

  function heading(column, place) {
    const direction = column === sortColumn ? Math.sign(order) : 0;
    const next = (place + 1) * (-direction || (column.kind === "number" ? -1 : 1));
    return html(
      "th",
      { scope: "col", class: column.kind, "aria-sort": ORDERS[direction] },
      button(column.label, () => adjust({ [`sort-${id}`]: next }), { id: `${id}-sort-${place}` }),
    );
  }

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
    isOpen ? "Show fewer" : `Show all ${rows.length}`,
    () => adjust({ [`all-${id}`]: isOpen ? null : 1 }),
    { id: `${id}-more`, class: "more control" },
  );
  const isWide = columns.length > 4 || columns.some((column) => column.kind === "prose");
  return html(
    "div.table",
    { id },
    html("div.caption", html("h3", title), rows.length && html("div.save.control", save)),
    rows.length
      ? html(
          isWide ? "table.stacks" : "table",
          { "aria-label": title },
          html("thead", html("tr", columns.map(heading))),
          html("tbody", body),
        )
      : note(empty),
    rows.length > most && more,
    theme.isPrint && rows.length > limit && note(`The first ${limit} of ${rows.length}.`),
  );
}
