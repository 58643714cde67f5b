// Fits a figure to the screen it is on: the theme's colours, and larger marks when presenting.
export function paletteOf(host) {
  const style = getComputedStyle(host);
  const [ink, paper, font] = ["text-color", "background-color", "font"].map((name) =>
    style.getPropertyValue(`--st-${name}`).trim(),
  );
  const faded = { "@muted": blend(ink, paper, 0.65), "@grid": blend(ink, paper, 0.15) };
  return { "@ink": ink, "@paper": paper, "@veil": `${paper}9e`, ...faded, font };
}

// Opaque, because plotly's 3-D axes ignore transparency.
function blend(front, back, share) {
  const channel = (hex, at) => parseInt(hex.slice(at, at + 2), 16);
  return `rgb(${[1, 3, 5].map((at) => Math.round(share * channel(front, at) + (1 - share) * channel(back, at)))})`;
}

export function themed(value, palette, zoom, key = "", parent = "") {
  if (typeof value === "string") return (key.endsWith("color") && palette[value]) || value;
  if (typeof value === "number") {
    const grows = key === "size" || (key === "width" && parent === "line") || parent === "margin";
    return grows ? value * zoom : value;
  }
  if (!value || typeof value !== "object" || ArrayBuffer.isView(value) || key === "customdata") {
    return value;
  }
  if (Array.isArray(value)) return value.map((each) => themed(each, palette, zoom, key, parent));
  const copy = {};
  for (const name in value) copy[name] = themed(value[name], palette, zoom, name, key);
  return copy;
}
