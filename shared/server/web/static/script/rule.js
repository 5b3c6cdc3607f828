// The rule editor tries a rule as it is typed.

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
