// The box that looks up a country, with suggestions as one types.

import { html } from "./dom.js";

export function countrySearch(atlas, onFound) {
  let suggestions = [];
  let active = 0;
  const list = html("ul", { id: "suggestions", role: "listbox", "aria-label": "Countries" });
  const input = html("input", {
    id: "search",
    type: "search",
    role: "combobox",
    placeholder: "Look up a country",
    "aria-label": "Look up a country",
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
    suggestions = atlas.search(input.value).slice(0, 8);
    active = 0;
    showSuggestions();
  }

  function showSuggestions() {
    const options = suggestions.map((area, place) =>
      html(
        "li",
        {
          id: `suggestion-${place}`,
          role: "option",
          "aria-selected": String(place === active),
          // Before the click, the box would lose the focus and close the list.
          onmousedown: (event) => event.preventDefault(),
          onclick: () => accept(area),
        },
        area.name,
        html("small", area.iso3),
      ),
    );
    list.replaceChildren(
      ...(options.length ? options : [html("li", "No country of that name is in this data.")]),
    );
    input.setAttribute("aria-activedescendant", options[active]?.id ?? "");
    setOpen(input.value.trim() !== "");
  }

  function accept(area) {
    input.value = "";
    suggest();
    onFound(area.code);
  }

  setOpen(false);
  return html("div.search.control", input, list);
}
