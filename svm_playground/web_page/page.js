// Starts a saved page: the app's own charts and sliders, fed from the file instead of a server.
import { element } from "./dom.js";
import { parse } from "./message.js";
import { Sliders } from "./sliders.js";

const NO_SERVER = { idle: true, send() {} };

function unpacked(text) {
  const bytes = Uint8Array.from(atob(text), (character) => character.charCodeAt(0));
  return new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"))).text();
}

// chart.js asks the server for plotly unless it is there already.
document.head.append(element("script", {}, await unpacked(document.getElementById("plotly").text)));
const { Chart } = await import("./chart.js");

function draw(chart, { figure, alt, height }, group = "") {
  const { xaxis, yaxis } = figure.layout;
  const revision = JSON.stringify([xaxis?.range, yaxis?.range]);
  chart.update({ figure, alt, height, revision, group, scale: 1, tools: [], actions: [], stale: false, threshold: null });
}

// Sliders over fits that were made beforehand. A plot's fits are keyed by the values that it uses.
async function showGrid(host) {
  const { sliders, plots } = parse(host.querySelector("script").text);
  const places = host.querySelectorAll("[data-plot]");
  const charts = Array.from(places, (place) => new Chart(place.querySelector(".drawn"), NO_SERVER));
  const named = (name) => sliders.find((slider) => slider.name === name);

  async function showPlot(plot, k) {
    const key = plot.uses.map((name) => named(name).text).join();
    if (key === plot.key) return;
    plot.key = key;
    const fit = parse(await unpacked(plot.fits[key]));
    if (key !== plot.key) return; // the slider has moved on
    draw(charts[k], fit, "grid");
    places[k].querySelector(".figures").innerHTML = fit.figures;
    places[k].dataset.plot = key;
  }

  // A typed value goes to the nearest one that was fitted.
  function send({ name, text }) {
    const slider = named(name);
    const distances = slider.stops.map((stop) => Math.abs(stop - text.replaceAll(",", "").replace("−", "-")));
    const index = distances.indexOf(Math.min(...distances));
    if (index >= 0) Object.assign(slider, { index, text: slider.stops[index] });
    show();
  }

  const row = new Sliders(host.querySelector(".controls"), { idle: true, send });
  function show() {
    row.update({ sliders, error: "", plot: "" });
    return Promise.all(plots.map(showPlot));
  }
  await show();
}

for (const host of document.querySelectorAll("[data-chart]")) {
  draw(new Chart(host, NO_SERVER), parse(await unpacked(host.dataset.chart)));
}
for (const host of document.querySelectorAll(".grid")) await showGrid(host);
document.body.dataset.ready = "";
