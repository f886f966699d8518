// Asking the server for the parts of a page that changed, and putting them in place.

let queue = Promise.resolve();

// Work runs in the order it was asked for, so that quick keys never overtake each other.
export function inTurn(work) {
  queue = queue.then(work).catch((error) => say(error.message));
}

export async function fetchParts(address, body) {
  const url = new URL(address, location);
  url.searchParams.set("parts", "");
  url.searchParams.set("back", document.querySelector("[name=back]")?.value ?? "/");
  const response = await fetch(url, { method: body ? "POST" : "GET", body }).catch(() => {
    throw new Error("newsieve is not answering. Try again in a moment.");
  });
  if (response.status === 401) location.reload();
  const text = await response.text();
  if (!response.ok) throw new Error(text.startsWith("<") ? response.statusText : text);
  const parts = new DOMParser().parseFromString(text, "text/html").body;
  for (const part of parts.querySelectorAll(":scope > [id]")) replace(document.getElementById(part.id), part);
  return parts;
}

// The element itself stays, with its scroll position, its focus and its role as a live region.
function replace(old, part) {
  if (!old) return;
  const { dataset, value } = old.contains(document.activeElement) ? document.activeElement : {};
  const refiled = old.querySelector(".tag")?.href !== part.querySelector(".tag")?.href || old.matches(".changed");
  const picker = old.querySelector("#picker");
  if (picker) old.closest("form").append(Object.assign(picker, { hidden: true }));
  old.replaceChildren(...part.childNodes);
  old.className = part.className;
  old.classList.toggle("changed", refiled);
  const same = (each) => (dataset.key ? each.dataset.key === dataset.key : each.value === value);
  if (dataset) [...old.querySelectorAll("a, button")].find(same)?.focus({ preventScroll: true });
}

export function say(text) {
  const line = document.createElement("p");
  line.textContent = text;
  document.getElementById("notice").replaceChildren(line);
}
