// The server makes every page. This sends keys, links and forms to it, strictly in their order.
const base = document.documentElement.dataset.base;
const find = (selector) => document.querySelector(selector);
const isField = (element) => element.matches("input, textarea, select");
const undoable = JSON.parse(sessionStorage.getItem("undo") || "[]");
const GONE = "The marking page has stopped, so this was not saved. Start gradelab mark again.";
let queue = Promise.resolve();
let waiting = 0;

function inTurn(task) {
  document.documentElement.ariaBusy = ++waiting > 0;
  queue = queue.then(task).catch((error) => tell(error instanceof TypeError ? GONE : error.message))
    .finally(() => (document.documentElement.ariaBusy = --waiting > 0));
}

function tell(message) {
  find("#message").textContent = message;
}

async function show(url, isNew = true) {
  const response = await fetch(url);
  if (!response.ok) throw new Error(await whyNot(response));
  const page = new DOMParser().parseFromString(await response.text(), "text/html");
  const isSame = response.url === location.href;
  const places = [...document.querySelectorAll(".pane")].map((each) => each.scrollTop);
  find("#page").replaceWith(page.querySelector("#page"));
  if (isSame) document.querySelectorAll(".pane").forEach((each, at) => (each.scrollTop = places[at]));
  else if (isNew) history.pushState(null, "", response.url);
  find("[autofocus]")?.focus({ preventScroll: true }); // so that the arrows scroll it
  document.title = page.title;
  tell("");
}

async function whyNot(response) {
  const isOurs = response.headers.get("Content-Type") === "application/json";
  if (isOurs) return (await response.json()).error;
  return response.status === 403 ? GONE : `That failed (${response.status}). The terminal may say why.`;
}

function typedText() {
  const fields = [...document.querySelectorAll("form.kept :is(input[type=text], textarea)")];
  return fields.filter((each) => !each.dataset.enter && each.value !== each.defaultValue).map((each) => each.value);
}

async function post(url, body) {
  const response = await fetch(url, { method: "POST", body });
  if (response.status === 409) {
    const [why, typed] = [await whyNot(response), typedText().join(" · ")];
    await show(location.href);
    throw new Error(`${why} Nothing was saved; this is how it stands now.${typed && ` You had typed: ${typed}`}`);
  }
  if (!response.ok) throw new Error(await whyNot(response));
  const reply = await response.json();
  if (reply.undo.length) undoable.push({ entries: reply.undo, url: location.href });
  sessionStorage.setItem("undo", JSON.stringify(undoable.slice(-200)));
  showStatus({ is_up_to_date: !reply.undo.length });
  return reply.url;
}

const send = (form, button) => post(form.getAttribute("action"), new URLSearchParams(new FormData(form, button)));

async function activate(element) {
  if (!element.isConnected) return;
  if (typedText().length && !element.closest("form.kept") && element.matches("a, button")) {
    await send(find("form.kept"));
  }
  if (element.id === "undo") await undo();
  else if (element.matches("a")) await show(element.href);
  else if (element.matches("button")) await show(await send(element.form, element));
  else if (element.matches("summary")) {
    element.parentElement.open = !element.parentElement.open;
    if (element.parentElement.open) element.parentElement.querySelector("input[type=text]")?.focus();
  } else {
    element.focus();
    element.setSelectionRange?.(element.matches("input") ? 0 : element.value.length, element.value.length);
  }
}

async function undo() {
  const last = undoable.pop();
  if (!last) return tell("There is nothing to undo in this tab.");
  await post(`${base}undo`, new URLSearchParams(last.entries.map((each) => ["entry", each])));
  await show(last.url);
}

// Any key comes here while a page is loading, so that typing ahead does what it would have done.
async function press(key) {
  const field = document.activeElement;
  if (key === "Tab") return tabFrom(field);
  if (key === "Enter" && field.matches("a, button, summary")) return activate(field);
  if (!isField(field)) {
    const element = find(`[data-key~="${CSS.escape(key.length > 1 ? key : key.toLowerCase())}"]`);
    return element && activate(element);
  }
  if (key === "Escape" && !field.matches("form.kept :not([data-enter])")) return field.blur();
  if (key === "Enter" || key === "Escape") {
    return activate(find(field.dataset.enter) || field.form.querySelector("button"));
  }
  if (key.length === 1) document.execCommand("insertText", false, key);
}

function tabFrom(element) {
  const stops = [...document.querySelectorAll("a[href], button, input, textarea, select, summary")];
  const isLater = (each) => element.compareDocumentPosition(each) & Node.DOCUMENT_POSITION_FOLLOWING;
  const next = stops.find((each) => isLater(each) && each.checkVisibility());
  next?.focus();
  next?.select?.();
}

addEventListener("keydown", (event) => {
  const { key, target } = event;
  if (event.ctrlKey !== event.altKey || event.metaKey || event.isComposing) return;
  const isOurs = isField(target)
    ? key === "Escape" || (key === "Enter" && !event.shiftKey)
    : key === "Enter" ? !target.matches("a, button, summary") : /^(\S|Arrow(Left|Right))$/u.test(key);
  if (!isOurs && !(waiting && /^(.|Tab)$/u.test(key))) return;
  event.preventDefault();
  if (!event.repeat || key.startsWith("Arrow")) inTurn(() => press(key)); // a held key marks once
});

addEventListener("click", (event) => {
  const element = event.target.closest("a[href], button");
  if (!element || event.ctrlKey || event.metaKey || event.shiftKey) return;
  event.preventDefault();
  inTurn(() => activate(element));
});
addEventListener("submit", (event) => event.preventDefault());
addEventListener("popstate", () => inTurn(() => show(location.href, false)));
addEventListener("beforeunload", (event) => typedText().length && event.preventDefault());

function showStatus({ is_up_to_date, problem }) {
  const status = find("#status");
  status.className = problem ? "trouble" : "soft";
  status.textContent = problem || (is_up_to_date ? "Grades are up to date" : "Saved. Writing the grades…");
}

setInterval(async () => {
  const stopped = { problem: "Stopped. Start gradelab mark again." };
  showStatus(await fetch(`${base}status`).then((each) => each.json()).catch(() => stopped));
}, 700);
