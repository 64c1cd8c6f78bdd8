// The server turns a chosen file into the text of a list, which goes into the form where it can be read and mended.
"use strict";

document.addEventListener("change", async ({ target: chooser }) => {
  if (!(chooser instanceof HTMLInputElement) || !chooser.matches("[data-list]") || !chooser.files?.[0]) return;
  const box = /** @type {HTMLTextAreaElement} */ (chooser.form?.elements.namedItem("list"));
  const mistake = /** @type {HTMLOutputElement} */ (chooser.nextElementSibling);
  const answer = await fetch("list", { method: "POST", body: chooser.files[0] }).catch(() => null);
  mistake.value = answer?.ok ? "" : answer?.status === 422 ? await answer.text() : (chooser.dataset.failed ?? "");
  if (answer?.ok) box.value = await answer.text();
});
