// Fits a figure to the screen it is on: the theme's colours, and larger marks when presenting.
// The colours of figures/style.py that stand for the page's own.
const ROLES = { "#31333e": "ink", "#797a81": "muted", "#e0e0e1": "grid", "#fffffe": "paper", "rgba(255,255,254,0.62)": "fade" };

export function paletteOf(host) {
  const style = getComputedStyle(host);
  const [ink, paper, font] = ["text-color", "background-color", "font"].map((name) =>
    style.getPropertyValue(`--st-${name}`).trim(),
  );
  const [muted, grid] = [0.65, 0.15].map((share) => blend(ink, paper, share));
  return { ink, paper, muted, grid, fade: `${paper}9e`, font };
}

// Opaque, because plotly's 3-D axes ignore transparency.
function blend(front, back, share) {
  const channel = (hex, at) => parseInt(hex.slice(at, at + 2), 16);
  return `rgb(${[1, 3, 5].map((at) => Math.round(share * channel(front, at) + (1 - share) * channel(back, at)))})`;
}

export function themed(value, palette, scale, key = "", parent = "") {
  if (typeof value === "string") return (key.endsWith("color") && palette[ROLES[value]]) || value;
  if (typeof value === "number") {
    const grows = key === "size" || (key === "width" && parent === "line") || parent === "margin";
    return grows ? value * scale : value;
  }
  if (!value || typeof value !== "object" || ArrayBuffer.isView(value) || key === "customdata" || key === "hovertext") {
    return value;
  }
  if (Array.isArray(value)) return value.map((each) => themed(each, palette, scale, key, parent));
  const copy = {};
  for (const name in value) copy[name] = themed(value[name], palette, scale, name, key);
  return copy;
}
