// Moves the lines and markers that plotly has already drawn. That takes a tenth of the time of a
// redraw, which is what lets a boundary keep up with a drag. A real redraw follows once that pauses.
const PLACES = new Set(["x", "y", "customdata", "hovertext"]);

// Two figures with the same outline differ only in where their lines and markers are.
export function outline({ data, layout }) {
  const flat = !layout.xaxis2 && !layout.yaxis2 && layout.xaxis?.range && layout.yaxis?.range;
  const plain = ({ type, mode, line }) => !type && (mode === "markers" || (mode === "lines" && !line.shape));
  if (!flat || !data.every(plain)) return null;
  return JSON.stringify([layout, data.map((trace) => Object.entries(trace).filter(([key]) => !PLACES.has(key)))]);
}

// Returns false if some trace has nothing on screen to move; the figure then needs a redraw.
export function sketch(plot, traces) {
  const { xaxis, yaxis } = plot._fullLayout;
  return traces.every(({ x, y, mode, fill }, k) => {
    const group = plot.querySelector(`.scatterlayer .trace${plot._fullData[k].uid}`);
    const places = Array.from(x, (_, i) => [xaxis.d2p(x[i]), yaxis.d2p(y[i])]);
    if (!group) return !places.length;
    if (mode === "markers") return moveMarkers(group.querySelector(".points"), places);
    const paths = [".js-line", ...(fill ? [".js-fill"] : [])];
    return paths.every((kind) => movePath(group.querySelectorAll(kind), places));
  });
}

function movePath([first, ...rest], places) {
  let lifted = true;
  const steps = places.map(([x, y]) => {
    const step = lifted ? "M" : "L";
    lifted = !Number.isFinite(x + y);
    return lifted ? "" : `${step}${x},${y}`;
  });
  if (first) change(first, "d", steps.join(""));
  for (const path of rest) path.remove();
  return Boolean(first) || !places.length;
}

function moveMarkers(group, places) {
  const markers = group?.children ?? [];
  if (!markers.length) return !places.length;
  while (markers.length > places.length) group.lastChild.remove();
  while (markers.length < places.length) group.append(markers[0].cloneNode());
  places.forEach((place, i) => change(markers[i], "transform", `translate(${place})`));
  return true;
}

// Setting an attribute repaints the element, even if the value is the same.
function change(node, name, value) {
  if (node.getAttribute(name) !== value) node.setAttribute(name, value);
}
