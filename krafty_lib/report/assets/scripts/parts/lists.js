// The few things that arrays lack.

/** Without the last digits, whose error would round an exact half the other way than in SQL. */
export const sum = (values, of = (value) => value) =>
  Number(values.reduce((total, value) => total + of(value), 0).toPrecision(14));

export const largestFirst = (values, size) =>
  Array.from(values, (value) => [size(value), value])
    .sort(([a], [b]) => b - a)
    .map(([, value]) => value);

export const distinct = (values) => [...new Set(values)];

export const keyed = (values, key) => new Map(values.map((value) => [key(value), value]));

export function grouped(values, key) {
  const groups = new Map();
  for (const value of values) {
    const name = key(value);
    if (groups.has(name)) groups.get(name).push(value);
    else groups.set(name, [value]);
  }
  return groups;
}

/** The rows of a table that came as an object of columns. */
export function rowsOf(columns = {}) {
  const names = Object.keys(columns);
  return (columns[names[0]] ?? []).map((_, place) => {
    const row = {};
    for (const name of names) row[name] = columns[name][place];
    return row;
  });
}
