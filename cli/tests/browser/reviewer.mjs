// A browser with a report open, driven by real clicks and keys.

/** @import { Browser, KeyInput, Page } from "../../../.ci/node_modules/puppeteer-core/lib/types.js" */
import { createRequire } from "node:module";
import { pathToFileURL } from "node:url";

const puppeteer = createRequire(new URL("../../../.ci/", import.meta.url))("puppeteer-core");

/** Neither browser is to reach for the network. @type {(name: "chrome" | "firefox") => Promise<Browser>} */
export function launch(name) {
  const common = { browser: name, timeout: 120_000 };
  if (name === "firefox") {
    const extraPrefsFirefox = { "network.dns.disabled": true, "network.captive-portal-service.enabled": false, "network.connectivity-service.enabled": false };
    return puppeteer.launch({ ...common, executablePath: process.env.FIREFOX, extraPrefsFirefox });
  }
  const args = ["--disable-gpu", "--disable-quic", "--no-first-run", "--disable-background-networking", "--disable-component-update", "--disable-sync"];
  // Chromium's sandbox does not start as root.
  if (process.getuid?.() === 0) args.push("--no-sandbox");
  return puppeteer.launch({ ...common, executablePath: process.env.CHROMIUM, args });
}

export class Reviewer {
  /** What the page has thrown. @type {string[]} */
  errors = [];

  /** @param {Page} page @param {string} file */
  constructor(page, file) {
    this.page = page;
    this.url = pathToFileURL(file).href;
    page.on("pageerror", (error) => this.errors.push(String(error)));
  }

  /** Opens the page afresh, with no marks, at a scene or at a whole address. */
  async open(where = "", width = 1280, height = 800) {
    if (this.page.url().startsWith("file:")) await this.page.evaluate(() => sessionStorage.clear());
    await this.page.goto("about:blank");
    await this.page.setViewport({ width, height });
    await this.page.goto(where.startsWith("file:") ? where : this.url + (where && `#scene=scenes/${where}`));
    await this.settle();
  }

  /** Waits until the pictures are loaded and drawn. */
  async settle() {
    await this.page.evaluate(async () => {
      const frame = () => new Promise(requestAnimationFrame);
      do await frame();
      while (document.querySelector("#scene:not([hidden]) [aria-busy=true]"));
      await frame();
    });
  }

  /** @param {KeyInput[]} keys */
  async press(...keys) {
    for (const key of keys) await this.page.keyboard.press(key);
    await this.settle();
  }

  /** Clicks the first match that holds a text. @param {string} selector */
  async click(selector, text = "") {
    const index = await this.page.$$eval(selector, (all, text) => all.findIndex((it) => it.textContent?.includes(text)), text);
    if (index < 0) throw new Error(`no ${selector} holds "${text}"`);
    await (await this.page.$$(selector))[index].click();
    await this.settle();
  }

  /** The texts of the matches that show. @param {string} selector */
  texts(selector) {
    return this.page.$$eval(selector, (all) => all.filter((it) => it.checkVisibility()).map((it) => it.textContent?.trim() ?? ""));
  }

  /** @param {string} selector */
  async text(selector) {
    return (await this.texts(selector)).join("\n");
  }

  /** @param {string} selector */
  box(selector) {
    return this.page.$eval(selector, (it) => {
      const { x, y, width, height } = it.getBoundingClientRect();
      return { x, y, width, height };
    });
  }

  /** The zoom, and the picture's pixel at the middle of a pane. */
  camera() {
    return this.page.$eval("#stage", (it) => ({ zoom: Number(it.getAttribute("data-zoom")), centre: it.getAttribute("data-centre") }));
  }

  /** Drags from an element's middle. @param {string} selector @param {number} across @param {number} down */
  async drag(selector, across, down) {
    const { x, y, width, height } = await this.box(selector);
    await this.page.mouse.move(x + width / 2, y + height / 2);
    await this.page.mouse.down();
    await this.page.mouse.move(x + width / 2 + across, y + height / 2 + down, { steps: 2 });
    await this.page.mouse.up();
    await this.settle();
  }

  /** The colours that are on screen within some pixels of an element's middle, as `r,g,b`. @param {string} selector */
  async colors(selector, reach = 1) {
    const { x, y, width, height } = await this.box(selector);
    const clip = { x: Math.round(x + width / 2) - reach, y: Math.round(y + height / 2) - reach, width: 2 * reach, height: 2 * reach };
    const png = await this.page.screenshot({ clip, encoding: "base64", captureBeyondViewport: false });
    return this.page.evaluate(async (png) => {
      const image = Object.assign(new Image(), { src: `data:image/png;base64,${png}` });
      await image.decode();
      const context = new OffscreenCanvas(image.width, image.height).getContext("2d");
      context?.drawImage(image, 0, 0);
      const bytes = context?.getImageData(0, 0, image.width, image.height).data ?? [];
      return [...new Set(Array.from({ length: bytes.length / 4 }, (_, at) => bytes.slice(4 * at, 4 * at + 3).join()))];
    }, png);
  }
}
