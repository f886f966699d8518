// The keyboard. A key presses the control that carries its `data-key`, in the current article if there is one.

import { aimPicker, closePicker, control, current, picker, step } from "./items.js";

const visit = () => current()?.dataset.url && open(current().dataset.url, "_blank", "noopener,noreferrer");

const ACTIONS = {
  "?": () => document.getElementById("help")?.togglePopover(),
  "/": () => {
    const box = [...document.querySelectorAll(".query input, .find input")].findLast((each) => each.offsetParent);
    return box ? (box.focus(), box.select()) : document.querySelector(".to-search")?.click();
  },
  z: () => document.getElementById("undo")?.requestSubmit(),
  ...(picker && {
    j: () => step(1),
    k: () => step(-1),
    v: visit,
    o: () => (current()?.matches(".whole") ? visit() : control(current(), "o")?.click()),
    x: () => current()?.closest(".story")?.querySelector(".fold > summary")?.click(),
  }),
};

function target(key) {
  if (!picker) return control(document, key);
  const item = picker.hidden ? current() : picker.closest(".item");
  if (!item || !/^\d$/.test(key)) return control(item, key);
  aimPicker(item);
  return picker.querySelector(`[data-key="${key}"]`);
}

addEventListener("keydown", (event) => {
  if (event.key === "Escape") {
    closePicker();
    if (event.target.matches("[type=search]")) event.target.blur();
  }
  if (event.ctrlKey || event.metaKey || event.altKey || event.target.closest("input, textarea, select, audio, video")) return;
  if (event.key.length !== 1 || (event.repeat && !"jk".includes(event.key))) return;
  const action = ACTIONS[event.key];
  const pressed = action ? null : target(event.key);
  if (!action && !pressed) return;
  event.preventDefault();
  if (action) action();
  else pressed.click();
});
