// My filter previews a budget as the slider moves.

on("input", "[data-budget]", (_, slider) => {
  slider.form.querySelector("output").value = `${slider.value}%`;
  for (const preview of all("[data-preview]")) preview.hidden = preview.dataset.preview !== slider.value;
});
