// Small aids in forms.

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

for (const field of all("[data-zone]")) field.value = Intl.DateTimeFormat().resolvedOptions().timeZone;
document.getElementById("zones")?.append(...Intl.supportedValuesOf("timeZone").map((zone) => new Option(zone)));
