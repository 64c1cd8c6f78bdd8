// Everything works without this script. It only saves clicks.

// A link can carry the password after its #, which a browser never sends to a server.
const password = document.querySelector("input[name=password]");
if (password && location.hash.length > 1) {
  password.value = location.hash.slice(1);
  history.replaceState(null, "", location.pathname + location.search);
  password.form.submit();
}

const box = document.querySelector("#orders");
if (box) {
  const verdict = document.querySelector("#verdict");
  let timer;
  const check = async () => {
    const text = box.value;
    const answer = await fetch("check", { method: "POST", body: new URLSearchParams({ text }) });
    const html = await answer.text();
    if (answer.ok && text === box.value) verdict.innerHTML = html;
  };
  box.addEventListener("input", () => {
    clearTimeout(timer);
    timer = setTimeout(check, 350);
  });
}

// The current turn may lie beyond the edge of its strip.
const strip = document.querySelector("nav.turns");
if (strip) strip.scrollLeft = strip.querySelector("[aria-current]").offsetLeft - strip.clientWidth / 2;

// The draft comes a few seconds after a stage closes.
if (document.querySelector("[data-waiting]")) {
  setInterval(() => document.querySelector("details[open], :focus") || location.replace(location.pathname), 3000);
}

// A chosen file travels in a field of its form.
for (const chooser of document.querySelectorAll("input[data-into]")) {
  chooser.addEventListener("change", async () => {
    const bytes = new Uint8Array((await chooser.files[0]?.arrayBuffer()) ?? []);
    chooser.form.elements[chooser.dataset.into].value = Array.from(bytes, (byte) => byte.toString(16).padStart(2, "0")).join("");
  });
}
