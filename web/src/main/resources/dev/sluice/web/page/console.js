"use strict";

const main = () => document.querySelector("main");

/** Fetches a page, and shows its content in place of this one's. */
async function replaceWith(address) {
  const response = await fetch(address, {headers: {Accept: "text/html"}});
  if (response.redirected) {
    location.replace(response.url);
    return;
  }
  const next = new DOMParser().parseFromString(await response.text(), "text/html").querySelector("main");
  const scrolled = [...main().querySelectorAll(".scroll")].map(box => box.scrollLeft);
  main().replaceWith(next);
  next.querySelectorAll(".scroll").forEach((box, i) => box.scrollLeft = scrolled[i] ?? 0);
  next.querySelectorAll("figure.map").forEach(drawMap);
}

/** Fills in what the page had no time for, or keeps it up to date. */
async function follow() {
  const pending = main().querySelector("[data-pending]");
  if (pending) {
    await replaceWith(pending.href);
  }
  while (Number(main().dataset.refresh)) {
    await new Promise(wake => setTimeout(wake, main().dataset.refresh * 1000));
    const inUse = !getSelection().isCollapsed || main().querySelector(":focus-visible");
    if (!document.hidden && !inUse) {
      await replaceWith(location.href).catch(() => {}); // The service may be restarting.
    }
  }
}

/** Sends the chosen file: first to a dry run, and then, on demand, as a delivery. */
function handleUploads(form) {
  const [check, load, bar, verdict] = ["#check", "#load", "#upload progress", "#verdict"].map(id => document.querySelector(id));
  const path = "/datasets/" + form.dataset.dataset;

  form.addEventListener("input", () => {
    load.disabled = true;
    verdict.replaceChildren();
  });
  form.addEventListener("submit", async event => {
    event.preventDefault();
    const loads = event.submitter === load;
    const terms = [...new FormData(form)].filter(([name, value]) => name !== "file" && value);
    const file = form.elements.file.files[0];
    const query = new URLSearchParams([...terms, ["name", file.name]]);
    setBusy(true);
    try {
      const answer = await post(loads ? `/v1${path}/deliveries?${query}` : `${path}/dry-run?${query}`, file);
      if (loads) {
        location.assign(`${path}/uploads/${JSON.parse(answer).id}`);
      } else {
        verdict.innerHTML = answer;
        load.disabled = !verdict.querySelector("[data-loadable]");
      }
    } catch (failure) {
      verdict.replaceChildren(Object.assign(document.createElement("div"), {className: "alert grave", textContent: failure.message}));
    } finally {
      setBusy(false);
    }
  });

  function setBusy(busy) {
    form.inert = check.disabled = busy;
    bar.hidden = !busy;
  }

  // Unlike fetch, this reports how much has been sent.
  function post(address, file) {
    return new Promise((resolve, reject) => {
      const request = new XMLHttpRequest();
      request.upload.onprogress = sent => bar.value = sent.loaded / sent.total;
      request.onerror = () => reject(new Error("The file could not be sent. If it has changed, choose it again"));
      request.onload = () => request.status < 300
          ? resolve(request.response)
          : reject(new Error(request.getResponseHeader("Content-Type")?.includes("json") ? JSON.parse(request.response).detail : request.statusText));
      request.open("POST", address);
      request.send(file);
    });
  }
}

document.addEventListener("change", event => event.target.closest("form[data-instant]")?.submit());
document.querySelectorAll("#upload").forEach(handleUploads);
// On a phone, the places are one row that scrolls.
document.querySelectorAll(".places [aria-current]").forEach(place => place.parentNode.scrollLeft = place.offsetLeft - 80);
follow();
