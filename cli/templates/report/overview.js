// The first page: a card for each cause, with the scenes that it explains.

/** @import { Group, Scene } from "./model.js" */
import { linkTo } from "./address.js";
import { byId, element, onClick, span, uneditedTag } from "./dom.js";
import { listed, matches } from "./list.js";
import { canMark, isGroupMarked, isMarked, markGroups, onMarks } from "./marks.js";
import { causeIn, counted, lineOf, members, report, shortName } from "./model.js";
import { repaintsOf } from "./repaints.js";

/** How many cards are added at a time, and how many scenes or causes one names before "more". */
const [CARDS, NAMES, LINES] = [60, 12, 6];
/** The kinds of group that are never one scene's own business. */
const GENERAL = ["art", "error", "new", "removed", "orphan", "missing"];

/** One shared cause, or all the causes that only one scene has. @typedef {{ groups: number[], scenes: Scene[], isOwn: boolean }} Card */

/** @type {Card[]} */
const cards = [];
/** @type {Map<Scene, Card>} */
const ownCards = new Map();
report.groups.forEach((group, index) => {
  const scenes = members[index] ?? [];
  const [scene] = scenes;
  if (!scene) return;
  const isOwn = scenes.length === 1 && (group.kind === "removed" ? Boolean(group.gist) : !GENERAL.includes(group.kind));
  const card = (isOwn && ownCards.get(scene)) || { groups: [], scenes, isOwn };
  if (card.groups.push(index) === 1) cards.push(card);
  if (isOwn) ownCards.set(scene, card);
});

const groupAt = (/** @type {number | undefined} */ index) => /** @type {Group} */ (report.groups[index ?? 0]);
/** What brings each card on screen up to date with the marks. @type {(() => void)[]} */
let updates = [];
let room = CARDS;

/** The first few items, and a button that shows the rest. @type {<T>(items: T[], most: number, make: (item: T) => HTMLElement) => HTMLElement[]} */
function firstFew(items, most, make) {
  if (items.length <= most + 1) return items.map(make);
  const more = element("button", { type: "button", className: "link" }, `and ${items.length - most} more`);
  more.addEventListener("click", () => more.replaceWith(...items.slice(most).map(make)));
  return [...items.slice(0, most).map(make), more];
}

/** @type {(group: Group) => (HTMLElement | string)[]} */
const words = (group) => [span("kind", group.kind), element("b", {}, group.subject), " ", group.detail];

/** @type {(scene: Scene, card: Card) => HTMLElement[]} */
function ownParts(scene, { groups }) {
  const line = (/** @type {number} */ group) => element("a", { href: linkTo(scene, causeIn(scene, group)) }, ...words(groupAt(group)));
  return [
    element("h2", {}, element("a", { href: linkTo(scene) }, element("b", {}, scene.name)), " ", uneditedTag(scene)),
    span("count", counted(groups.length, "cause")),
    element("div", { className: "lines" }, ...firstFew(groups, LINES, line)),
  ];
}

/** @type {(first: Scene, card: Card) => (HTMLElement | false)[]} */
function sharedParts(first, { groups: [index = 0], scenes }) {
  const group = groupAt(index);
  const link = (/** @type {Scene} */ scene) => linkTo(scene, causeIn(scene, index), lineOf(group));
  const chip = (/** @type {Scene} */ scene) => {
    const others = scene.groups.length - 1;
    const made = element("a", { href: link(scene), title: scene.name }, shortName(scene), uneditedTag(scene), others > 0 && span("more", `+${counted(others, "cause")}`));
    const update = () => void made.classList.toggle("marked", isMarked(scene));
    updates.push(update);
    update();
    return made;
  };
  const unedited = scenes.filter((scene) => scene.edited === false).length;
  return [
    element("h2", {}, element("a", { href: link(first) }, ...words(group))),
    span("count", counted(scenes.length, group.kind === "orphan" ? "folder" : "scene") + (unedited > 0 ? `, ${unedited} not edited` : "")),
    repaintsOf(group, index, scenes),
    element("div", { className: "chips" }, ...firstFew(scenes, NAMES, chip)),
  ];
}

function cardOf(/** @type {Card} */ card) {
  const { groups, scenes, isOwn } = card;
  const first = /** @type {Scene} */ (scenes[0]);
  const box = element("input", { type: "checkbox", onchange: () => markGroups(groups, box.checked) });
  const waiting = element("p", { className: "waiting quiet" });
  updates.push(() => {
    box.checked = groups.every(isGroupMarked);
    const count = box.checked ? scenes.filter((scene) => !isMarked(scene)).length : 0;
    waiting.textContent = count > 0 ? `${counted(count, "scene")} ${count === 1 ? "is" : "are"} not marked yet, having other causes too.` : "";
  });
  const label = groupAt(groups[0]).kind !== "error" && scenes.some(canMark) && element("label", {}, box, "Right");
  const [title, count, ...rest] = isOwn ? ownParts(first, card) : sharedParts(first, card);
  return element("section", { className: "card" }, element("header", {}, title, count, label), ...rest, waiting);
}

export function showOverview() {
  const inList = new Set(listed());
  const isWanted = (/** @type {Card} */ { groups, scenes }) => {
    const lines = groups.map((group) => `${groupAt(group).kind} ${lineOf(groupAt(group))}`).join("\n");
    return scenes.some((scene) => inList.has(scene) && matches(`${lines}\n${scene.name} ${scene.state} ${scene.edited === false ? "not edited" : ""}`));
  };
  const wanted = cards.filter(isWanted);
  updates = [];
  byId("cards").replaceChildren(...wanted.slice(0, room).map(cardOf));
  if (wanted.length === 0 && report.scenes.length > 0) {
    byId("cards").append(element("p", { className: "quiet" }, cards.length === 0 ? "Nothing looks different." : "No cause matches the filter."));
  }
  Object.assign(byId("more-cards"), { hidden: wanted.length <= room, textContent: `Show more (${wanted.length - room} left)` });
  updates.forEach((update) => update());
}

byId("title").textContent = report.title;
byId("advice").append(...report.advice.map((line) => element("p", { className: "note" }, line)));
onClick("more-cards", () => {
  room += CARDS;
  showOverview();
});
onMarks(() => updates.forEach((update) => update()));
