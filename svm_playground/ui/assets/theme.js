// Fits a figure to the screen it is on: the theme's colours, and larger marks when presenting.
export function paletteOf(host) {
  const style = getComputedStyle(host);
  const [ink, paper, font] = ["text-color", "background-color", "font"].map((name) =>
    style.getPropertyValue(`--st-${name}`).trim(),
  );
  const faded = { "@muted": `${ink}a6`, "@grid": `${ink}26`, "@veil": `${paper}9e` };
  return { "@ink": ink, "@paper": paper, ...faded, font };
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
