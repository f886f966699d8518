// What the script adds to pages that already work without it: buttons that act in place, keys and live progress.

import "./keys.js";
import { closePicker, control, openPicker, picker, select, toggle } from "./items.js";
import { fetchParts, inTurn } from "./parts.js";

const HOVER_MS = 180;
const PROGRESS_MS = 700;

addEventListener("submit", (event) => {
  const form = event.target;
  const button = event.submitter;
  if (form.matches("[data-slow]")) form.ariaBusy = "true";
  if (!form.matches("[data-parts]")) return;
  event.preventDefault();
  const item = button?.closest(".item");
  const toggles = button?.hasAttribute("aria-pressed");
  const address = button?.getAttribute("formaction") ?? form.action;
  const body = new URLSearchParams(new FormData(form, button));
  if (body.has("with")) body.set("with", item.dataset.with ?? "");
  closePicker();
  inTurn(() => fetchParts(toggles ? control(item, button.dataset.key).formAction : address, body));
});

addEventListener("pageshow", () => document.querySelector("[aria-busy]")?.removeAttribute("aria-busy"));

addEventListener("focusin", ({ target }) => target.matches(".item :focus-visible") && select(target.closest(".item")));

addEventListener("click", (event) => {
  if (event.target.matches(".secret")) event.target.select();
  if (event.target.closest("#picker")) return;
  const item = event.target.closest(".item");
  const key = event.target.closest("a[data-key]")?.dataset.key;
  const wasOpen = item?.contains(picker) && !picker.hidden;
  closePicker();
  if (!item) return;
  select(item);
  if (event.ctrlKey || event.metaKey || event.shiftKey || event.altKey) return;
  if (key === "w" || (key === "o" && item.closest(".inline"))) {
    event.preventDefault();
    toggle(item, key);
  } else if (key === "c") {
    event.preventDefault();
    if (wasOpen && event.pointerType !== "mouse") return;
    openPicker(item);
    if (!event.detail) picker.querySelector("button").focus();
  }
});

// Resting the mouse on Move opens its menu, so that a move is one click.
let hovering;
addEventListener("pointerover", (event) => {
  if (!picker || event.pointerType !== "mouse") return;
  clearTimeout(hovering);
  const item = event.target.closest("[data-key=c]")?.closest(".item");
  if (item) hovering = setTimeout(openPicker, HOVER_MS, item);
  else if (!event.target.closest("#picker") && !picker.contains(document.activeElement)) hovering = setTimeout(closePicker, 2 * HOVER_MS);
});

async function watchProgress() {
  while (document.querySelector("#progress.busy")) {
    await new Promise((wake) => setTimeout(wake, PROGRESS_MS));
    await fetchParts(location.pathname).catch(() => {}); // the daemon may be restarting
  }
}

// The server may be in another time zone.
const DATES = { today: { weekday: "long", day: "numeric", month: "long" }, moment: { dateStyle: "long", timeStyle: "short" } };
for (const [kind, style] of Object.entries(DATES)) {
  for (const time of document.querySelectorAll(`time[data-${kind}]`)) {
    time.textContent = new Date(time.dateTime).toLocaleString(navigator.language.startsWith("en") ? undefined : "en-GB", style);
  }
}

const here = document.querySelector("#lists [aria-current]");
const lists = here?.closest("nav");
lists?.scrollTo(here.offsetLeft - (lists.clientWidth - here.offsetWidth) / 2, here.offsetTop + 3 * here.offsetHeight - lists.clientHeight);
watchProgress();
