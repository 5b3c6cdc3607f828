// Every page works without this script. It saves page loads, and adds the keys.

const all = (selector, root = document) => [...root.querySelectorAll(selector)];

function on(type, selector, listener) {
  document.addEventListener(type, (event) => {
    const target = event.target.closest?.(selector);
    if (target) listener(event, target);
  });
}

let toastTimer;
function toast(message) {
  const box = document.getElementById("toast");
  box.textContent = message;
  clearTimeout(toastTimer);
  toastTimer = setTimeout(() => (box.textContent = ""), 6000);
}

// part asks the server for a piece of a page, and throws a sentence if there is none.
async function part(url, options) {
  const response = await fetch(url, { ...options, headers: { "FeedMe-Part": "1" } }).catch(() => {
    throw new Error("FeedMe could not be reached, so nothing was changed.");
  });
  const text = await response.text();
  if (!response.ok) throw new Error(text);
  return text;
}

// Ratings go one at a time, so that quick presses count in the order that they were made.
let ratings = Promise.resolve();
function inTurn(send) {
  ratings = ratings.then(send).catch((error) => toast(error.message));
}

on("submit", "[data-thumbs]", (event, form) => {
  event.preventDefault();
  const pressed = event.submitter;
  inTurn(async () => {
    const html = await part(pressed.formAction, { method: "POST", keepalive: true });
    const fresh = all("button", new DOMParser().parseFromString(html, "text/html"));
    // The buttons stay where they are, so that the focus does too.
    all("button", form).forEach((button, i) => {
      for (const name of ["formaction", "aria-pressed"]) button.setAttribute(name, fresh[i].getAttribute(name));
    });
    form.closest(".alert").classList.add("rated");
  });
});

// Opening an alert is reported at once. If the reader then leaves this tab, so is the time until they are back.
let reading;
const longestRead = 30 * 60 * 1000; // after longer they were probably elsewhere
const report = (url, fields) => part(url, { method: "POST", keepalive: true, body: new URLSearchParams(fields) });

for (const type of ["click", "auxclick"]) {
  on(type, "[data-opened]", (event, link) => {
    if (event.button > 1) return;
    reading = { url: link.dataset.opened, since: Date.now() };
    if (link.target) inTurn(() => report(link.dataset.opened));
    else navigator.sendBeacon(link.dataset.opened); // this page is about to go
  });
}

document.addEventListener("visibilitychange", () => {
  if (!reading) return;
  const { url, since, left } = reading;
  const ms = Date.now() - since;
  reading = document.hidden && ms < 2000 ? { url, since, left: true } : undefined;
  if (left && ms < longestRead) inTurn(() => report(url, { ms }));
});

// A one-tap link acts once a person is looking at it, which a page that was only preloaded is not.
function oneTap() {
  const control = document.querySelector("[data-one-tap]");
  if (!control || document.hidden || document.prerendering) return;
  delete control.dataset.oneTap;
  if (control.href) {
    navigator.sendBeacon(control.dataset.opened);
    location.replace(control.href);
  } else {
    // Going back must show the result, and not rate again.
    history.replaceState(null, "", control.formAction.replace(/\/\w+$/, ""));
    control.click();
  }
}
oneTap();
document.addEventListener("visibilitychange", oneTap);
document.addEventListener("prerenderingchange", oneTap);

function step(from, by) {
  const rows = all(".alert");
  const to = from ? rows[rows.indexOf(from) + by] : rows.find((row) => row.getBoundingClientRect().top >= 0);
  (to ?? (by > 0 ? document.querySelector("[rel=next]") : null))?.focus();
  to?.scrollIntoView({ block: "nearest" });
}

const rowKeys = { u: ".up", d: ".down", o: "[data-opened]", w: "summary", s: ".finer" };

document.addEventListener("keydown", (event) => {
  if (event.ctrlKey || event.metaKey || event.altKey || event.target.closest("input, textarea, select")) return;
  const row = event.target.closest(".alert");
  const search = document.querySelector("[type=search]");
  if (event.key === "j" || event.key === "k") step(row, event.key === "j" ? 1 : -1);
  else if (event.key === "/" && search) search.select();
  else if (row && rowKeys[event.key] && !event.repeat) row.querySelector(rowKeys[event.key])?.click();
  else return;
  event.preventDefault();
});

// A menu that was opened by pointer applies at once. By keyboard each arrow key would load a page.
let pointing = false;
on("pointerdown", "[data-filters] select", () => (pointing = true));
on("keydown", "[data-filters] select", () => (pointing = false));
on("change", "[data-filters] select", (_, menu) => pointing && menu.form.requestSubmit());

let tryTimer;
let tries = 0;
on("input", "[data-try]", (_, form) => {
  const mine = ++tries;
  clearTimeout(tryTimer);
  tryTimer = setTimeout(async () => {
    try {
      // The attribute, because the form has a field named action.
      const html = await part(`${form.getAttribute("action")}?${new URLSearchParams(new FormData(form))}`);
      if (mine === tries) document.getElementById(form.dataset.try).innerHTML = html;
    } catch (error) {
      toast(error.message);
    }
  }, 300);
});

on("input", "[data-budget]", (_, slider) => {
  slider.form.querySelector("output").value = `${slider.value}%`;
  for (const preview of all("[data-preview]")) preview.hidden = preview.dataset.preview !== slider.value;
});

on("click", "[data-copy]", async (_, button) => {
  const code = button.previousElementSibling;
  getSelection().selectAllChildren(code);
  try {
    await navigator.clipboard.writeText(code.textContent);
    button.textContent = "Copied";
  } catch {
    button.textContent = "Selected"; // plain http has no clipboard
  }
});

// Adding a feed or testing a destination can take seconds, and a second press would do it twice.
on("submit", "form[method=post]:not([data-thumbs])", (event, form) => {
  if (form.querySelector(".busy")) event.preventDefault();
  event.submitter?.classList.add("busy");
  setTimeout(() => event.submitter?.classList.remove("busy"), 20000); // the load may have been stopped
});
addEventListener("pageshow", () => all(".busy").forEach((button) => button.classList.remove("busy")));

for (const field of all("[data-zone]")) field.value = Intl.DateTimeFormat().resolvedOptions().timeZone;
document.getElementById("zones")?.append(...Intl.supportedValuesOf("timeZone").map((zone) => new Option(zone)));
