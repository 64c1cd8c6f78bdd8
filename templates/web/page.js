// What every page has. Each works without it.
"use strict";

document.documentElement.classList.add("scripted");

{
  // A link can carry the password after its #, which a browser never sends to a server.
  const password = document.querySelector("input[name=password]");
  if (password instanceof HTMLInputElement && location.hash.length > 1) {
    password.value = location.hash.slice(1);
    history.replaceState(null, "", location.pathname + location.search);
    password.form?.submit();
  }

  /** @type {Intl.DateTimeFormatOptions} */
  const parts = { weekday: "short", day: "numeric", month: "short", hour: "2-digit", minute: "2-digit", timeZoneName: "shortOffset" };
  for (const time of document.querySelectorAll("time")) {
    time.title = time.textContent ?? "";
    time.textContent = new Date(time.dateTime).toLocaleString(document.documentElement.lang, parts).replace("GMT", "UTC");
  }

  // The current turn may lie beyond the edge of its strip.
  const current = document.querySelector("nav.turns [aria-current]");
  if (current instanceof HTMLElement && current.parentElement) {
    current.parentElement.scrollLeft = current.offsetLeft - current.parentElement.clientWidth / 2;
  }

  // A form that was refused may be folded away, far down the page.
  const mistake = document.querySelector("#mistake");
  for (let fold = mistake?.closest("details"); fold; fold = fold.parentElement?.closest("details")) fold.open = true;
  mistake?.scrollIntoView({ block: "center" });

  // Each time zone gets its offset, and its name in the page's language.
  for (const option of document.querySelectorAll("select[name=zone] option")) {
    if (!(option instanceof HTMLOptionElement)) continue;
    const timeZone = option.value;
    /** @param {"longGeneric" | "longOffset"} timeZoneName */
    const called = (timeZoneName) =>
      new Intl.DateTimeFormat(document.documentElement.lang, { timeZone, timeZoneName }).formatToParts().at(-1)?.value;
    try {
      option.label = `${called("longGeneric")}, ${called("longOffset")?.replace("GMT", "UTC")} (${timeZone})`;
    } catch {
      // The browser does not know this one.
    }
  }

  // A button that is pressed for the GM when a field beside it changes.
  for (const button of document.querySelectorAll("button")) {
    const field = button.form?.elements.namedItem(button.dataset.follows ?? "");
    if (field instanceof HTMLSelectElement) field.addEventListener("change", () => button.click());
  }

  const zone = document.querySelector("select[data-own-zone]");
  const own = Intl.DateTimeFormat().resolvedOptions().timeZone;
  if (zone instanceof HTMLSelectElement && [...zone.options].some((option) => option.value === own)) zone.value = own;

  // A map on which a territory is chosen for a form's field.
  document.querySelector("[data-chooses]")?.addEventListener("click", ({ target, currentTarget: map }) => {
    if (!(target instanceof SVGElement && target.dataset.place && map instanceof HTMLElement)) return;
    const field = document.querySelector(`input[name=${map.dataset.chooses}]`);
    if (field instanceof HTMLInputElement) field.value = target.dataset.place;
    map.querySelector(".chosen")?.setAttribute("transform", target.getAttribute("transform") ?? "");
  });

  // The draft comes a few seconds after a stage closes.
  if (document.querySelector("[data-waiting]")) {
    setInterval(() => document.querySelector("details[open], :focus") || location.replace(location.pathname), 3000);
  }

  // A chosen file travels in a field of its form.
  for (const chooser of document.querySelectorAll("input")) {
    const into = chooser.form?.elements.namedItem(chooser.dataset.into ?? "");
    if (!(into instanceof HTMLInputElement)) continue;
    chooser.addEventListener("change", async () => {
      const bytes = new Uint8Array((await chooser.files?.[0]?.arrayBuffer()) ?? new ArrayBuffer(0));
      into.value = Array.from(bytes, (byte) => byte.toString(16).padStart(2, "0")).join("");
    });
  }

  // A page that is not on HTTPS may not use the clipboard, so there the text is only selected.
  document.addEventListener("click", async ({ target: button }) => {
    const source = button instanceof HTMLElement && document.getElementById(button.dataset.copy ?? "");
    if (!source) return;
    getSelection()?.selectAllChildren(source);
    if (!navigator.clipboard) return;
    await navigator.clipboard.writeText(source.textContent ?? "");
    button.textContent = button.dataset.done ?? "";
  });
}
