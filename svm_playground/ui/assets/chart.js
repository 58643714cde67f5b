// A plotly chart that is updated in place, so it never flickers and keeps its zoom.
import { element, fill } from "./dom.js";
import { Gestures } from "./gestures.js";
import { Keys } from "./keys.js";
import { drawLegend } from "./legend.js";
import { Player } from "./player.js";
import { Preview } from "./preview.js";
import { outline, sketch } from "./sketch.js";
import { paletteOf, themed } from "./theme.js";
import { Zoom } from "./zoom.js";

const PHONE_WIDTH = 640;
const SETTLE_MS = 150; // a redraw that can wait does so until a drag has paused this long
const LATEST_MS = 700; // but a chart that shows an old figure waits no longer than this

const loaded = new Promise((onload) => {
  if (window.Plotly) return onload(); // a saved page brings its own
  document.head.append(element("script", { src: new URL("plotly.js", import.meta.url), onload }));
});

function download(format) {
  const click = (plot) => {
    const legend = { orientation: "h", y: 1, yanchor: "bottom" };
    const paper_bgcolor = paletteOf(plot).paper;
    const layout = { ...plot.layout, showlegend: true, legend, paper_bgcolor };
    const size = { width: plot.clientWidth, height: plot.clientHeight + 50, scale: 2 };
    Plotly.downloadImage({ data: plot.data, layout }, { format, filename: "svm-plot", ...size });
  };
  const name = format.toUpperCase();
  const svg = `<svg viewBox="0 0 34 16"><text x="3" y="12.5" font-size="12" fill="currentColor">${name}</text></svg>`;
  return { name, title: `Download as ${name}`, icon: { svg }, click };
}

const charts = new Set();

// "Why this row?" stands beside the plot, and opens a panel that is below the window's edge.
addEventListener("click", ({ target }) => {
  if (target.closest?.(".st-key-why-this-row")) document.querySelector(".st-key-details").scrollIntoView({ behavior: "smooth" });
});

function resetButton() {
  const click = (plot) => [...charts].find((chart) => chart.plot === plot).zoom.reset();
  return { name: "reset", title: "Reset axes", icon: Plotly.Icons.home, click };
}

const CONFIG = {
  displaylogo: false,
  showSendToCloud: false,
  typesetMath: false,
  showTips: false,
  doubleClick: false, // zoom.js handles it
};
const DOWNLOADS = [download("png"), download("svg")];
const configs = loaded.then(() => ({
  flat: { ...CONFIG, modeBarButtons: [["zoomIn2d", "zoomOut2d", resetButton(), ...DOWNLOADS]] },
  scene: { ...CONFIG, modeBarButtons: [["resetCameraLastSave3d", ...DOWNLOADS]] },
}));

// Loads plotly and draws once, unseen, while the server is still starting: the first draw is slow.
export class Preloader {
  async update() {
    await loaded;
    const [plot, place] = [element("div"), { x: [0, 1], y: [0, 1] }];
    const traces = [{ ...place, mode: "markers" }, { ...place, mode: "lines", fill: "toself" }];
    await Plotly.react(plot, traces, { xaxis: { title: { text: "x" } } }, (await configs).flat);
    Plotly.purge(plot);
  }
}

export class Chart {
  constructor(host, channel) {
    this.host = host;
    this.channel = channel;
    this.tools = element("div", { class: "toolbar", role: "group", "aria-label": "Tools" });
    this.legend = element("div", { class: "legend" });
    this.plot = element("div", { class: "plot", role: "figure" });
    this.player = new Player(() => this.show(), channel);
    host.append(element("div", { class: "chart" }, this.tools, this.plot, this.legend, this.player.bar));
    this.preview = new Preview(() => this.show());
    this.zoom = new Zoom(this);
    this.gestures = new Gestures(this);
    this.keys = new Keys(this.gestures);
    this.sizes = new ResizeObserver(() => this.message && this.drawnSize !== this.size && this.schedule());
    this.sizes.observe(this.plot);
    // A change of theme reaches the component only as new CSS variables; this makes it an event.
    this.plot.addEventListener("transitionend", (event) => event.target === this.plot && this.schedule());
    charts.add(this);
  }

  // The other charts of this one's group.
  get others() {
    const { group } = this.message;
    return [...charts].filter((each) => each !== this && group && each.message?.group === group);
  }

  update(message) {
    const was = this.message;
    this.message = message;
    if (was?.height !== message.height) this.plot.style.height = message.height;
    if (was?.revision !== message.revision) {
      this.zoom.ranges = this.others.find((each) => each.message.revision === message.revision)?.zoom.ranges ?? null;
    }
    this.plot.setAttribute("aria-label", message.alt);
    this.gestures.tool ??= this.others[0]?.gestures.tool;
    if (message.tools.length && !message.figure.layout.scene) this.plot.tabIndex = 0;
    else this.plot.removeAttribute("tabindex");
    this.plot.classList.toggle("stale", message.stale);
    if (message.tool && message.tool !== was?.tool) this.gestures.tool = message.tools.find(({ id }) => id === message.tool);
    this.drawTools();
    const { frames, layout } = message.figure;
    this.player.load(frames && { ...layout.meta, frames });
    Object.assign(this.preview, { workspace: message.preview, key: message.key });
    this.preview.dropIfSettled();
    if (!this.preview.figure) this.show(message.lazy && was);
  }

  // As soon as can be: by a sketch if only places have changed, else by a redraw.
  show(lazy = false) {
    this.host.dataset.drawing = "";
    clearTimeout(this.timer);
    const { figure } = this;
    const sketched = this.outline && this.outline === outline(figure) && this.scale === this.message.scale && sketch(this.plot, figure.data);
    if (!sketched && !lazy) return this.schedule();
    if (this.preview.figure) return; // the page's own figure is on its way
    this.due = sketched ? undefined : (this.due ?? performance.now() + LATEST_MS);
    const wait = Math.min(SETTLE_MS, (this.due ?? Infinity) - performance.now());
    this.timer = setTimeout(() => this.schedule(), wait);
  }

  drawTools() {
    const { tools, actions, toolbar } = this.message;
    const current = tools.find(({ id }) => id === this.gestures.tool?.id) ?? tools[0];
    this.gestures.tool = current;
    const button = ({ label, help, colour }, attributes) => {
      const face = colour ? [label.slice(0, -1), element("span", { style: `color:${colour}` }, label.at(-1))] : [label];
      return element("button", { type: "button", title: help, ...attributes }, ...face);
    };
    const pick = (tool) => () => {
      for (const chart of [this, ...this.others]) {
        chart.gestures.tool = tool;
        chart.drawTools();
      }
    };
    const act = ({ id }) => () => this.channel.send({ kind: id });
    const shown = tools.filter(({ label }) => label);
    fill(this.tools, [shown, actions], () => [
      element("div", {}, ...shown.map((tool) => button(tool, { "data-tool": tool.id, onclick: pick(tool) }))),
      element("div", {}, ...actions.map((action) => button(action, { onclick: act(action) }))),
    ]);
    this.tools.hidden = !toolbar || (!shown.length && !actions.length);
    for (const each of this.tools.querySelectorAll("[data-tool]")) {
      each.setAttribute("aria-pressed", each.dataset.tool === current.id);
    }
  }

  async schedule() {
    if (this.scheduled) return;
    this.scheduled = true;
    await loaded;
    await new Promise((resume) => setTimeout(resume)); // figures that arrive meanwhile are skipped
    clearTimeout(this.timer);
    this.scheduled = false;
    this.due = undefined;
    if (this.plot.clientWidth) await this.draw();
    if (!this.scheduled) delete this.host.dataset.drawing;
  }

  get size() {
    return `${this.plot.clientWidth}×${this.plot.clientHeight}`;
  }

  // The figure at the player's frame.
  get figure() {
    const { data, layout } = this.preview.figure ?? this.message.figure;
    const { frame } = this.player;
    if (!frame) return { data, layout };
    return { data: data.map((trace, k) => frame.data[frame.traces.indexOf(k)] ?? trace), layout: { ...layout, ...frame.layout } };
  }

  async draw() {
    const { scale, revision, threshold } = this.message;
    const palette = paletteOf(this.host);
    const { figure } = this;
    const { data, layout } = themed(figure, palette, innerWidth < PHONE_WIDTH ? 0.85 : scale);
    [this.outline, this.scale] = [null, scale];
    drawLegend(this.legend, data);
    this.drawnSize = this.size;
    layout.font.family = palette.font;
    Object.assign(layout, {
      width: this.plot.clientWidth,
      height: this.plot.clientHeight,
      uirevision: layout.scene && revision, // which keeps the camera
      datarevision: performance.now(), // a sketch may have moved things behind plotly's back
      showlegend: false,
      modebar: { bgcolor: palette.fade, color: palette.muted, activecolor: palette.ink },
    });
    if (!layout.scene && matchMedia("(pointer: coarse)").matches) layout.dragmode = false; // scroll instead
    this.zoom.applyTo(layout);
    const isFirst = !this.plot.on;
    await Plotly.react(this.plot, { data, layout, config: (await configs)[layout.scene ? "scene" : "flat"] });
    if (isFirst) this.zoom.listen();
    this.outline = outline(figure);
    this.gestures.threshold.show(threshold);
    this.gestures.label();
  }

  remove() {
    this.sizes.disconnect();
    this.player.remove();
    this.preview.remove();
    charts.delete(this);
    window.Plotly?.purge(this.plot);
  }
}
