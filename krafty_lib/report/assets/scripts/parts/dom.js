// Builds elements. Strings become text nodes, so no name from a user's file can turn into markup.

function build(create, name, contents) {
  const [tag, ...classes] = name.split(".");
  const node = create(tag);
  if (classes.length) node.classList.add(...classes);
  const attributes = contents[0]?.constructor === Object ? contents.shift() : {};
  for (const [key, value] of Object.entries(attributes)) {
    if (key.startsWith("on")) node[key] = value;
    else if (value != null && value !== false) node.setAttribute(key, value);
  }
  node.append(...present(contents));
  return node;
}

/** Nested children as one list, without those that a condition left out. */
export const present = (children) => children.flat(Infinity).filter(Boolean);

/** `html("p.note", {id: "a"}, ...children)`; the attributes may be left out. */
export const html = (name, ...contents) =>
  build((tag) => document.createElement(tag), name, contents);

export const svg = (name, ...contents) =>
  build((tag) => document.createElementNS("http://www.w3.org/2000/svg", tag), name, contents);

export const section = (id, title, ...contents) =>
  html("section", { id, tabindex: -1 }, html("h2", title), contents);

export const note = (...contents) => html("p.note", contents);

export const button = (label, onclick, attributes = {}) =>
  html("button", { type: "button", onclick, ...attributes }, label);

export function download(name, blob) {
  const href = URL.createObjectURL(blob);
  html("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}
