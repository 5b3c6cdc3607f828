// The keys, and the history's menus.

function step(from, by) {
  const rows = all(".alert");
  const to = from ? rows[rows.indexOf(from) + by] : rows.find((row) => row.getBoundingClientRect().top >= 0);
  (to ?? (by > 0 ? document.querySelector("[rel=next]") : null))?.focus();
  to?.scrollIntoView({ block: "nearest" });
}

// Selecting a field's text does not scroll to it.
function enter(search) {
  search.focus();
  search.select();
}

const rowKeys = { u: ".up", d: ".down", o: "[data-opened]", w: "summary", s: ".finer" };

// Escape leaves the search box, so that the keys work again. The browser would only empty it.
on("keydown", "[type=search]", (event, search) => {
  if (event.key !== "Escape" || event.isComposing) return;
  event.preventDefault();
  search.blur();
});

document.addEventListener("keydown", (event) => {
  if (event.ctrlKey || event.metaKey || event.altKey || event.target.closest("input, textarea, select")) return;
  const row = event.target.closest(".alert");
  const search = document.querySelector("[type=search]");
  if (event.key === "j" || event.key === "k") step(row, event.key === "j" ? 1 : -1);
  else if (event.key === "/" && search) enter(search);
  else if (row && rowKeys[event.key] && !event.repeat) row.querySelector(rowKeys[event.key])?.click();
  else return;
  event.preventDefault();
});

// A menu that was opened by pointer applies at once. By keyboard each arrow key would load a page.
let pointing = false;
on("pointerdown", "[data-filters] select", () => (pointing = true));
on("keydown", "[data-filters] select", () => (pointing = false));
on("change", "[data-filters] select", (_, menu) => pointing && menu.form.requestSubmit());
