// The box that looks something up, with suggestions as one types.

import { html } from "./dom.js";

/** The countries that a text may mean, as suggestions. */
export const countrySuggestions = (atlas, text, open) =>
  atlas.search(text).map(({ name, iso3, code }) => ({ name, hint: iso3, open: () => open(code) }));

/** `find(text)` gives suggestions, which have a `name`, a `hint` and `open()`. */
export function searchBox(what, find) {
  let suggestions = [];
  let active = 0;
  const list = html("ul", { id: "suggestions", role: "listbox", "aria-label": "Suggestions" });
  const input = html("input", {
    id: "search",
    type: "search",
    role: "combobox",
    placeholder: `Look up ${what}`,
    "aria-label": `Look up ${what}`,
    "aria-controls": "suggestions",
    "aria-autocomplete": "list",
    autocomplete: "off",
    spellcheck: "false",
    oninput: suggest,
    onblur: () => setOpen(false),
    onkeydown: (event) => {
      const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
      if (step && suggestions.length) {
        event.preventDefault();
        active = (active + step + suggestions.length) % suggestions.length;
        showSuggestions();
      } else if (event.key === "Enter" && suggestions.length) accept(suggestions[active]);
      else if (event.key === "Escape") setOpen(false);
    },
  });

  function setOpen(isOpen) {
    list.hidden = !isOpen;
    input.setAttribute("aria-expanded", isOpen);
  }

  function suggest() {
    suggestions = find(input.value).slice(0, 8);
    active = 0;
    showSuggestions();
  }

  function showSuggestions() {
    const options = suggestions.map((suggestion, place) =>
      html(
        "li",
        {
          id: `suggestion-${place}`,
          role: "option",
          "aria-selected": String(place === active),
          // Before the click, the box would lose the focus and close the list.
          onmousedown: (event) => event.preventDefault(),
          onclick: () => accept(suggestion),
        },
        suggestion.name,
        html("small", suggestion.hint),
      ),
    );
    list.replaceChildren(
      ...(options.length ? options : [html("li", "Nothing of that name is in this data.")]),
    );
    input.setAttribute("aria-activedescendant", options[active]?.id ?? "");
    setOpen(input.value.trim() !== "");
  }

  function accept(suggestion) {
    input.value = "";
    suggest();
    suggestion.open();
  }

  setOpen(false);
  return html("div.search.control", input, list);
}
