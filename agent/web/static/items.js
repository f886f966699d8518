// The current article, its drawer, and the menu that moves it.

import { fetchParts, inTurn } from "./parts.js";

export const picker = document.getElementById("picker");
export const current = () => document.querySelector(".item.current");
export const control = (item, key) => item?.querySelector(`[data-key="${CSS.escape(key)}"]:not(#picker *)`);

let shown = {}; // whose drawer is open, or on its way

export function select(item) {
  current()?.classList.remove("current");
  item.classList.add("current");
}

// Going on from an open article opens the next.
export function step(by) {
  const items = [...document.querySelectorAll(".item:not(.fold:not([open]) *)")];
  const from = current();
  const to = items.includes(from) ? items[items.indexOf(from) + by] : items.find((item) => item.getBoundingClientRect().bottom > 0);
  if (!to) return by > 0 && document.querySelector(".paging :is(button, a)")?.focus();
  closePicker();
  select(to);
  control(to, "o")?.focus({ preventScroll: true });
  if (shown.item === from && shown.key === "o") toggle(to, "o");
  else to.scrollIntoView({ block: "nearest" });
}

// `key` is o for the text and w for the reasons. One drawer is open at a time.
export function toggle(item, key) {
  const closing = shown.item === item && shown.key === key;
  shown = closing ? {} : { item, key };
  inTurn(async () => {
    const old = document.querySelector(".drawer");
    const drawer = closing ? null : await fetchDrawer(item, key);
    old?.parentElement.classList.remove("opened");
    old?.remove();
    for (const link of document.querySelectorAll(".item [aria-expanded]")) link.ariaExpanded = "false";
    if (drawer) {
      item.querySelector(".tools").after(drawer);
      item.classList.toggle("opened", key === "o");
      control(item, key).ariaExpanded = "true";
    }
    if (!item.matches(".whole")) item.scrollIntoView({ block: item.matches(".opened") ? "start" : "nearest" });
  });
}

async function fetchDrawer(item, key) {
  item.ariaBusy = "true";
  try {
    return (await fetchParts(control(item, key).href)).querySelector(".drawer");
  } catch (error) {
    shown = {};
    throw error;
  } finally {
    item.ariaBusy = null;
  }
}

export function aimPicker(item) {
  for (const button of picker.querySelectorAll("button")) button.formAction = control(item, "w").href.replace(/why$/, "move");
  picker.querySelector("a").href = control(item, "c").href;
}

export function openPicker(item) {
  aimPicker(item);
  item.querySelector(".tools").append(picker);
  picker.hidden = false;
  const { top, bottom } = control(item, "c").getBoundingClientRect();
  picker.classList.toggle("above", bottom + picker.offsetHeight > innerHeight && top > picker.offsetHeight);
}

export function closePicker() {
  if (!picker || picker.hidden) return;
  if (picker.contains(document.activeElement)) control(picker.closest(".item"), "c").focus({ preventScroll: true });
  picker.hidden = true;
}
