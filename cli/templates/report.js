// The report is whole without this script, which only chooses what shows.

const VIEWS = ["side", "slider", "blink", "diff"];
const ZOOMS = [1 / 16, 1 / 8, 1 / 4, 1 / 3, 1 / 2, 3 / 4, 1, 2, 3, 4, 6, 8, 12, 16, 24, 32];

/** @type {(selector: string, within?: ParentNode) => HTMLElement[]} */
const all = (selector, within = document) => [...within.querySelectorAll(selector)].map((node) => /** @type {HTMLElement} */ (node));

/** The elements of the tick that shows. @type {(selector: string) => HTMLElement[]} */
const showing = (selector) => all(`article:not([hidden]) .shot:not([hidden])${selector}`);

/** @type {(choices: HTMLElement[], chosen: HTMLElement | undefined, attribute?: string) => void} */
function mark(choices, chosen, attribute = "aria-pressed") {
  choices.forEach((choice) => choice.setAttribute(attribute, String(choice === chosen)));
}

/** Clicks the choice after or before the marked one. @type {(choices: HTMLElement[], by: number) => void} */
function step(choices, by) {
  const current = choices.findIndex((choice) => choice.matches('[aria-pressed="true"], [aria-current="true"]'));
  const next = choices[Math.max(0, Math.min(choices.length - 1, current + by))];
  next?.click();
  next?.scrollIntoView({ block: "nearest" });
}

const filter = /** @type {HTMLInputElement} */ (all("#filter")[0]);
const listed = () => all("nav li:not([hidden]) a");
/** The zoom that the reader chose, or none to fit the window. @type {number | undefined} */
let chosenZoom;
let zoom = 1;

/** @type {(link: HTMLElement | undefined) => void} */
function showCase(link) {
  mark(all("nav a"), link, "aria-current");
  all("article").forEach((article) => (article.hidden = `#${article.id}` !== link?.getAttribute("href")));
  chosenZoom = undefined;
  showTick(all("article:not([hidden]) .ticks button")[0]);
}

/** @type {(button: HTMLElement | undefined) => void} */
function showTick(button) {
  const buttons = all("article:not([hidden]) .ticks button");
  mark(buttons, button);
  all("article:not([hidden]) .shot").forEach((shot, index) => (shot.hidden = buttons[index] !== button));
  showView(document.body.dataset.view ?? "side");
  showCause(showing(" .causes button")[0]);
}

/** @type {(view: string) => void} */
function showView(view) {
  document.body.dataset.view = view;
  mark(showing(" .views button"), showing(` .views [value="${view}"]`)[0]);
  applyZoom();
}

/** @type {(button: HTMLElement | undefined) => void} */
function showCause(button) {
  mark(showing(" .causes button"), button);
  showing(" path").forEach((path) => path.setAttribute("d", button?.dataset[path.classList[0] ?? ""] ?? ""));
  centre();
}

function applyZoom() {
  const [shot] = showing("");
  if (!shot) return;
  const panes = document.body.dataset.view === "side" && !shot.matches(".alone") ? 2 : 1;
  const across = ((shot.clientWidth - 12 * (panes - 1)) / panes) / Number(shot.dataset.width);
  const fit = Math.min(across, (0.68 * innerHeight) / Number(shot.dataset.height));
  zoom = chosenZoom ?? ZOOMS.findLast((zoom) => zoom <= fit) ?? 1 / 16;
  shot.style.setProperty("--zoom", String(zoom));
  showing(' .zooms [value="0"]').forEach((label) => (label.textContent = zoom < 1 ? `${Math.round(100 * zoom)}%` : `${zoom}×`));
  centre();
}

/** @type {(key: string) => void} */
function changeZoom(key) {
  chosenZoom = key === "0" ? undefined : (ZOOMS[ZOOMS.indexOf(zoom) + (key === "-" ? -1 : 1)] ?? zoom);
  applyZoom();
}

/** Scrolls to the chosen cause's outline, or else to the pixels that differ. */
function centre() {
  for (const pane of showing(" .window")) {
    const shapes = /** @type {SVGGraphicsElement[]} */ ([...pane.querySelectorAll("rect, path")]);
    const box = shapes.map((shape) => shape.getBBox()).findLast((box) => box.width > 0);
    if (box) pane.scrollTo((box.x + box.width / 2) * zoom - pane.clientWidth / 2, (box.y + box.height / 2) * zoom - pane.clientHeight / 2);
  }
}

/** @type {(percent: number) => void} */
function split(percent) {
  showing("")[0]?.style.setProperty("--split", `${percent}%`);
  showing(" .split").forEach((slider) => (/** @type {HTMLInputElement} */ (slider).valueAsNumber = percent));
}

/** @type {(button: HTMLElement) => Promise<void>} */
async function copy(button) {
  const code = all("code", button.parentElement ?? document)[0];
  if (!code) return;
  // Where the clipboard is refused, the selection is ready to be copied by hand.
  getSelection()?.selectAllChildren(code);
  await navigator.clipboard?.writeText(code.textContent ?? "");
  button.textContent = "Copied";
}

/** @type {[string, (target: HTMLElement) => unknown][]} */
const CLICKS = [
  ["nav a", showCase],
  [".ticks button", showTick],
  [".causes button", showCause],
  [".views button", (button) => showView(button.getAttribute("value") ?? "side")],
  [".zooms button", (button) => changeZoom(button.getAttribute("value") ?? "0")],
  [".copy", copy],
];

/** @type {[string, (key: string) => unknown][]} */
const KEYS = [
  ["jk", (key) => step(listed(), key === "j" ? 1 : -1)],
  ["lh", (key) => step(all("article:not([hidden]) .ticks button"), key === "l" ? 1 : -1)],
  ["np", (key) => step(showing(" .causes button"), key === "n" ? 1 : -1)],
  ["1234", (key) => showView(VIEWS[Number(key) - 1] ?? "side")],
  ["+=-0", changeZoom],
  ["/", () => filter.select()],
];

document.addEventListener("click", ({ target }) => {
  for (const [selector, act] of CLICKS) {
    const found = target instanceof Element && target.closest(selector);
    if (found instanceof HTMLElement) act(found);
  }
});

document.addEventListener("keydown", (event) => {
  if (event.target === filter) {
    if (event.key === "Escape" || event.key === "Enter") filter.blur();
  } else if (!event.ctrlKey && !event.metaKey && !event.altKey && event.key.length === 1) {
    const act = KEYS.find(([keys]) => keys.includes(event.key))?.[1];
    if (act) event.preventDefault();
    act?.(event.key);
  }
});

document.addEventListener("input", ({ target }) => {
  if (target !== filter) return split(/** @type {HTMLInputElement} */ (target).valueAsNumber);
  const words = filter.value.toLowerCase().split(/\s+/);
  all("nav li").forEach((item) => (item.hidden = !words.every((word) => item.textContent?.toLowerCase().includes(word))));
  all("#no-match").forEach((note) => (note.hidden = listed().length > 0));
  if (!listed().some((link) => link.ariaCurrent === "true")) showCase(listed()[0]);
});

document.addEventListener("pointermove", ({ target, clientX, clientY, buttons }) => {
  const box = target instanceof Element && target.closest(".canvas")?.getBoundingClientRect();
  if (!box) return;
  const pixel = [clientX - box.left, clientY - box.top].map((offset) => Math.floor(offset / zoom));
  showing(" output").forEach((output) => (output.textContent = `pixel ${pixel.join(",")}`));
  if (buttons === 1) split((100 * (clientX - box.left)) / box.width);
});

// The panes of a tick scroll together.
document.addEventListener("scroll", ({ target }) => {
  if (target instanceof HTMLElement && target.matches(".window")) {
    showing(" .window").forEach((pane) => pane.scrollTo(target.scrollLeft, target.scrollTop));
  }
}, true);

const showLinked = () => showCase(all("nav a").find((link) => link.getAttribute("href") === location.hash) ?? listed()[0]);
addEventListener("resize", applyZoom);
addEventListener("hashchange", showLinked);
showLinked();
