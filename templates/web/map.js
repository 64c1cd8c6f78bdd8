// The map editor sends each touch to the server, and shows the parts of the page that come back.
"use strict";

{
  const editor = document.getElementById("editor");
  const touchForm = () => /** @type {HTMLFormElement} */ (document.getElementById("touch"));
  // Touches are sent one after another, in the order that they were made.
  let queue = Promise.resolve();

  /** @param {string} text */
  function complain(text) {
    const problem = /** @type {HTMLElement} */ (document.getElementById("problem"));
    problem.textContent = text;
    problem.scrollIntoView({ block: "nearest" });
  }

  function showTheToolsParts() {
    const tool = String(new FormData(touchForm()).get("tool"));
    for (const part of document.querySelectorAll("[data-for]")) {
      if (part instanceof HTMLElement) part.hidden = !part.dataset.for?.split(" ").includes(tool);
    }
  }

  /** @param {string} html @param {boolean} keepsTheTool */
  function show(html, keepsTheTool) {
    const page = new DOMParser().parseFromString(html, "text/html");
    if (!page.getElementById("editor")) return location.reload();
    const held = new FormData(touchForm());
    for (const part of document.querySelectorAll("[data-part]")) {
      part.replaceChildren(...(page.getElementById(part.id)?.childNodes ?? []));
    }
    for (const radio of keepsTheTool ? touchForm().querySelectorAll("input[type=radio]") : []) {
      if (radio instanceof HTMLInputElement && held.get(radio.name) === radio.value) radio.checked = true;
    }
    showTheToolsParts();
    document.querySelector("#problem:not(:empty)")?.scrollIntoView({ block: "nearest" });
  }

  /** @param {() => Promise<void>} work */
  function inTurn(work) {
    queue = queue.then(work).catch(() => complain(editor?.dataset.failed ?? ""));
  }

  /** @param {FormData} form */
  function send(form) {
    const body = new URLSearchParams([...form].map(([name, value]) => [name, String(value)]));
    inTurn(async () => show(await (await fetch("do", { method: "POST", body })).text(), true));
  }

  document.getElementById("board")?.addEventListener("click", ({ target, clientX, clientY }) => {
    const box = target instanceof SVGElement && target.closest("svg")?.getBoundingClientRect();
    if (!box) return;
    const form = new FormData(touchForm());
    form.set("place", (target instanceof SVGElement && target.dataset.place) || "");
    form.set("x", String((100 * (clientX - box.left)) / box.width));
    form.set("y", String((100 * (clientY - box.top)) / box.height));
    send(form);
  });

  editor?.addEventListener("submit", (event) => {
    if (!(event.target instanceof HTMLFormElement)) return;
    event.preventDefault();
    const title = event.target.elements.namedItem("place_title");
    if (title instanceof HTMLInputElement) {
      // Pressing its button also leaves the field, which has sent it already.
      if (title.value === title.defaultValue) return;
      title.defaultValue = title.value;
    }
    if (event.submitter?.getAttribute("value") !== "save") return send(new FormData(event.target, event.submitter));
    // Saving starts the program afresh, which has a page of its own.
    inTurn(async () => {
      const form = /** @type {HTMLFormElement} */ (document.getElementById("save"));
      form.append(Object.assign(document.createElement("input"), { type: "hidden", name: "tool", value: "save" }));
      form.submit();
    });
  });

  editor?.addEventListener("change", ({ target }) => {
    showTheToolsParts();
    if (!(target instanceof HTMLInputElement)) return;
    if (target.name === "tool" && document.querySelector(".chosen")) send(new FormData(touchForm()));
    // A name counts once it is typed, with or without its button.
    if (target.name === "place_title") target.form?.requestSubmit(target.form.querySelector("button"));
    const file = target.files?.[0];
    if (!file) return;
    target.value = "";
    if (file.size > Number(target.dataset.megabytes) << 20) return complain(target.dataset.tooLarge ?? "");
    inTurn(async () => {
      const answer = await fetch(`map-picture.jpg?token=${new FormData(touchForm()).get("token")}`, { method: "POST", body: file });
      if (answer.ok) return show(await answer.text(), false);
      complain(answer.status === 422 ? await answer.text() : (editor.dataset.failed ?? ""));
    });
  });

  if (editor) showTheToolsParts();
}
