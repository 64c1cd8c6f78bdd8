// A player's page. This script knows no rules: it sends each touch to the server, and shows what comes back.
"use strict";

{
  /** @type {(selector: string) => HTMLElement} */
  const find = (selector) => /** @type {HTMLElement} */ (document.querySelector(selector));
  const form = /** @type {HTMLFormElement} */ (find("#turn"));
  /** @type {(name: string) => HTMLInputElement} */
  const field = (name) => /** @type {HTMLInputElement} */ (form.elements.namedItem(name));
  const box = /** @type {HTMLTextAreaElement | null} */ (document.querySelector("#orders"));
  const map = find(".tabletop");
  const places = [...map.querySelectorAll("use")].filter((shape) => shape.dataset.place);
  const LEGIBLE_PIXELS = 76;
  const DOUBLE_TAP_MS = 400;
  const TYPING_MS = 250;

  // Tabs

  /** @param {string} tab */
  function openTab(tab) {
    find("main").dataset.open = tab;
    for (const panel of document.querySelectorAll("section")) {
      if (panel.dataset.panel) panel.hidden = panel.dataset.panel !== tab;
    }
    for (const button of find(".tabs").querySelectorAll("button")) {
      button.ariaCurrent = button.dataset.tab === tab ? "true" : null;
    }
  }

  // Asking the server

  /** The HTML of each part as it last came, so that one which has not changed is left alone. @type {Map<string, string>} */
  const shown = new Map();
  let queue = Promise.resolve();

  /** @param {Document} answer */
  function show(answer) {
    const focused = document.activeElement;
    const home = focused?.closest("[data-part]")?.id;
    const opened = [...form.querySelectorAll("details[open]")].map((details) => details.id);
    for (const part of answer.querySelectorAll("[data-part]")) {
      if (shown.get(part.id) === part.outerHTML) continue;
      shown.set(part.id, part.outerHTML);
      document.getElementById(part.id)?.replaceWith(part);
    }
    for (const id of opened) document.getElementById(id)?.setAttribute("open", "");
    if (home && !focused?.isConnected) {
      const buttons = [...find(`#${home}`).querySelectorAll("button")];
      const same = buttons.find((button) => button.value && button.value === focused?.getAttribute("value"));
      (same ?? find(`#${home}`)).focus({ preventScroll: true });
    }
  }

  /** One request at a time, each with the text as it then is, so no answer can overtake a newer one. @param {string} command */
  function ask(command) {
    form.ariaBusy = "true";
    const asking = queue.then(async () => {
      const body = new URLSearchParams({ do: command });
      new FormData(form).forEach((value, name) => typeof value === "string" && body.append(name, value));
      const asked = box?.value;
      const answer = await fetch("plan?parts", { method: "POST", body, signal: AbortSignal.timeout(15000) }).catch(() => null);
      const html = answer?.ok ? await answer.text().catch(() => null) : null;
      document.getElementById("offline")?.toggleAttribute("hidden", html !== null);
      // What was typed meanwhile has its own check coming, and a touch must not write over it.
      if (html === null || box?.value !== asked) return void (html !== null && command && ask(command));
      const parts = new DOMParser().parseFromString(html, "text/html");
      if (box && command) box.value = /** @type {HTMLTextAreaElement} */ (parts.getElementById("orders")).value;
      show(parts);
      // The text may have arrived although the page that said so did not.
      const { sentVersion } = find("#state").dataset;
      if (box && sentVersion) {
        box.dataset.sent = box.value;
        field("version").value = sentVersion;
      }
      keepText();
    });
    queue = asking;
    return asking.then(() => void (queue === asking && (form.ariaBusy = null)));
  }

  // What has not been sent is kept in the browser, so that a reload loses nothing.

  const KEY = `orders ${location.pathname.replace(/[^/]*$/, "")}`;
  /** A browser may forbid storage. @type {<T>(use: (storage: Storage) => T) => T | undefined} */
  const withStorage = (use) => {
    try {
      return use(localStorage);
    } catch {
      return undefined;
    }
  };

  function keepText() {
    if (!box) return;
    const isUnsent = box.value.trim() !== box.dataset.sent?.trim();
    const kept = Object.fromEntries(["text", "turn", "version", "forming"].map((name) => [name, field(name).value]));
    find("#unsent").hidden = !isUnsent;
    withStorage((storage) => (isUnsent || kept.forming ? storage.setItem(KEY, JSON.stringify(kept)) : storage.removeItem(KEY)));
  }

  function restoreText() {
    /** @type {Record<string, string> | undefined} */
    const kept = withStorage((storage) => JSON.parse(storage.getItem(KEY) ?? ""));
    if (!box || !kept || form.hasAttribute("data-typed") || document.querySelector("[data-taken]")) return keepText();
    if (kept.turn !== field("turn").value) {
      find("#left-over pre").textContent = kept.text;
      find("#left-over").hidden = false;
      return keepText();
    }
    for (const [name, value] of Object.entries(kept)) field(name).value = value;
    ask("");
  }

  // Touches

  let lastTap = { time: -Infinity, x: 0, y: 0 };

  // The second tap of a double one may land on whatever has taken the first button's place.
  document.addEventListener(
    "click",
    (event) => {
      if (!event.detail || !(event.target instanceof Element) || !event.target.closest("button:not([type]), .targets")) return;
      const tap = { time: event.timeStamp, x: event.clientX, y: event.clientY };
      if (tap.time - lastTap.time < DOUBLE_TAP_MS && Math.hypot(tap.x - lastTap.x, tap.y - lastTap.y) < 16) {
        event.preventDefault();
        event.stopPropagation();
      }
      lastTap = tap;
    },
    { capture: true },
  );

  document.addEventListener("click", ({ target }) => {
    const tab = target instanceof Element && target.closest("button")?.dataset.tab;
    if (!tab) return;
    openTab(tab);
    for (const notice of document.querySelectorAll(".notice.said")) notice.remove();
    find(".panels").scrollTop = 0;
  });

  form.addEventListener("submit", async (event) => {
    const button = /** @type {HTMLButtonElement | null} */ (event.submitter);
    event.preventDefault();
    if (button?.hasAttribute("formaction")) {
      // Touches that are still on their way go with it.
      await queue;
      form.action = button.formAction;
      return form.submit();
    }
    if (button?.dataset.show) reveal(button.dataset.show, null);
    await ask(button?.value ?? "");
    if (button?.dataset.show || button?.value.startsWith("touch")) find(".panels").scrollTop = 0;
    document.getElementById(button?.dataset.scroll ?? "")?.scrollIntoView();
  });

  let typing = 0;
  box?.addEventListener("input", () => {
    keepText();
    clearTimeout(typing);
    typing = setTimeout(() => ask(""), TYPING_MS);
  });

  // In an amended report, the rows that differ from the one that it began as.
  document.addEventListener("input", ({ target }) => {
    const row = target instanceof Element ? target.closest(".amendable") : null;
    if (!row) return;
    const isRecounted = [...row.querySelectorAll("input")].some((input) => Number(input.value) !== Number(input.defaultValue));
    const isChanged = [...row.querySelectorAll("option")].some((option) => option.value && option.selected !== option.defaultSelected);
    row.classList.toggle("changed", isRecounted || isChanged);
  });

  // The map

  let cursor = places[0];

  /** @param {string | undefined} name @param {number | null} width */
  function reveal(name, width) {
    cursor.classList.remove("cursor");
    cursor = places.find((place) => place.dataset.place === name) ?? cursor;
    cursor.classList.add("cursor");
    find(".cursor-name").textContent = cursor.dataset.place ?? "";
    // The map may be about to come out from behind another tab.
    requestAnimationFrame(() => cursor.dispatchEvent(new CustomEvent("reveal", { bubbles: true, detail: width })));
  }

  /** @param {string | undefined} name */
  async function touch(name) {
    reveal(name, null);
    openTab("map");
    await ask(`touch ${name}`);
    find(".panels").scrollTop = 0;
  }

  /** The nearest place in a direction. @param {number} across @param {number} down */
  function beside(across, down) {
    /** @type {(place: SVGUseElement) => DOMMatrix} */
    const at = (place) => place.transform.baseVal.getItem(0).matrix;
    /** @type {(place: SVGUseElement) => number} */
    const effort = (place) => {
      const [x, y] = [at(place).e - at(cursor).e, at(place).f - at(cursor).f];
      const ahead = x * across + y * down;
      return ahead > 1 ? ahead + Math.abs(x * down + y * across) : Infinity;
    };
    return places.reduce((best, place) => (effort(place) < effort(best) ? place : best), cursor);
  }

  find(".targets").addEventListener("click", ({ target }) => target instanceof SVGElement && touch(target.dataset.place));
  map.addEventListener(
    "keydown",
    (event) => {
      const step = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] }[event.key];
      if (event.target !== map || (!step && event.key !== "Enter" && event.key !== " ")) return;
      event.preventDefault();
      if (step) reveal(beside(step[0], step[1]).dataset.place, null);
      else touch(cursor.dataset.place);
    },
    { capture: true },
  );

  find(".tabs").hidden = false;
  openTab(find(".tabs").dataset.first ?? "map");
  const smallest = Math.max(LEGIBLE_PIXELS, Math.min(map.clientWidth, map.clientHeight) / 9);
  reveal(map.dataset.home, smallest);
  requestAnimationFrame(() => map.toggleAttribute("data-ready"));
  restoreText();
  // A reload must neither send the form again nor repeat its answer.
  history.replaceState(null, "", "./");
}
