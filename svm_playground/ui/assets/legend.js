// The legend as HTML: it wraps on a phone, and costs nothing to leave alone during a drag.
import { element, fill } from "./dom.js";

const GLYPHS = {
  circle: "●", "triangle-up": "▲", diamond: "◆", cross: "✚", star: "★", "triangle-down": "▼", x: "✖",
}; // prettier-ignore

function swatch(trace) {
  const { fillcolor, line, marker, mode, type } = trace;
  if (mode === "markers") {
    const symbol = marker.symbol ?? "circle";
    if (symbol.endsWith("-open")) return [`outline ${symbol}`, marker.color, ""];
    return ["glyph", marker.color, GLYPHS[symbol]];
  }
  if (type === "surface") return ["block", trace.colorscale.at(-1)[1] ?? "gray", ""];
  if (type === "mesh3d") return ["block", trace.color, ""];
  if (fillcolor || type === "bar") return ["block", fillcolor ?? marker.color, ""];
  return [line.dash ? "stroke dashed" : line.width > 4 ? "block" : "stroke", line.color, ""];
}

// Names arrive escaped for plotly; an inert document turns them back into the text typed.
const plain = (name) => new DOMParser().parseFromString(name, "text/html").body.textContent;

export function drawLegend(parent, traces) {
  const entries = traces.filter((each) => each.showlegend).map((each) => [each.name, ...swatch(each)]);
  fill(parent, entries, () =>
    entries.map(([name, kind, colour, glyph]) => {
      const mark = element("i", { class: kind, style: `color:${colour}`, "aria-hidden": true }, glyph);
      return element("span", {}, mark, plain(name));
    }),
  );
}
