// What Back, a reload and a second form on the page do to a page's state.
//
// Every form has autocomplete="off", because a browser would put old values into the fields and leave the text
// beside them as the server wrote it. This script keeps only what was typed and not yet sent, and the focused
// row, and puts them back as if the user had just typed them.

const stateKey = `page ${location.pathname}${location.search}`;
const postForms = () => all("form[method=post]:not([data-thumbs])");
const isTick = (field) => field.type === "checkbox" || field.type === "radio";
const fieldKey = (field) => [field.form.getAttribute("action"), field.name, isTick(field) && field.value].join(" ");

// Passwords stay out of the browser's storage.
const editableFields = (form) =>
  all("textarea, select, input:not([type=hidden], [type=password], [type=file])", form);
const valueOf = (field) => (isTick(field) ? field.checked : field.value);

// The values that the server wrote. Those of a form that came back are not saved, so they count as typed.
const savedValues = new Map();
const refusedAction = document.querySelector("[data-refused]")?.dataset.refused;
for (const form of postForms()) {
  if (form.hasAttribute("data-unsaved")) continue;
  if (new URL(form.getAttribute("action") ?? "", document.baseURI).pathname === refusedAction) continue;
  for (const field of editableFields(form)) savedValues.set(field, valueOf(field));
}

let sentForm;
document.addEventListener("submit", (event) => {
  const onlyShows = event.submitter?.formMethod === "get"; // such a button saves nothing
  if (postForms().includes(event.target) && !onlyShows) sentForm = event.target;
});

addEventListener("pagehide", () => {
  const typed = {};
  for (const field of postForms().filter((form) => form !== sentForm).flatMap(editableFields)) {
    if (valueOf(field) !== savedValues.get(field)) typed[fieldKey(field)] = valueOf(field);
  }
  const row = document.activeElement.closest("li[id]")?.id;
  sessionStorage.setItem(stateKey, JSON.stringify({ typed, row }));
  sessionStorage.setItem("sent from", sentForm ? stateKey : "");
});

function restoreState() {
  const state = JSON.parse(sessionStorage.getItem(stateKey));
  const afterOwnForm = sessionStorage.getItem("sent from") === stateKey;
  const returned = performance.getEntriesByType("navigation")[0]?.type !== "navigate";
  sessionStorage.removeItem(stateKey);
  if (!state || !(returned || afterOwnForm)) return;
  for (const field of postForms().flatMap(editableFields)) {
    const typed = state.typed[fieldKey(field)];
    if (typed === undefined || typed === valueOf(field)) continue;
    field[isTick(field) ? "checked" : "value"] = typed;
    field.closest("details")?.setAttribute("open", "");
    field.dispatchEvent(new Event("input", { bubbles: true }));
  }
  if (returned && state.row) document.getElementById(state.row)?.focus();
}

// A page that the browser kept in memory may show a secret, or a state that has changed since.
addEventListener("pageshow", (event) => (event.persisted ? location.reload() : restoreState()));
