// The one Streamlit component. Each mounted element keeps a view, which is updated in place.
import { Channel } from "./channel.js";
import { Chart } from "./chart.js";
import { Pulse } from "./pulse.js";
import { Sliders } from "./sliders.js";

const VIEWS = { chart: Chart, pulse: Pulse, sliders: Sliders };
const TYPES = { f4: Float32Array, f8: Float64Array };

// Arrays travel as base64: {$array: [type, columns, bytes]}.
function unpack(key, value) {
  if (!value?.$array) return value;
  const [type, columns, text] = value.$array;
  const binary = atob(text);
  const bytes = new Uint8Array(binary.length);
  for (let i = 0; i < bytes.length; i++) bytes[i] = binary.charCodeAt(i);
  const flat = new TYPES[type](bytes.buffer);
  if (!columns) return flat;
  return Array.from({ length: flat.length / columns }, (_, row) =>
    Array.from(flat.subarray(row * columns, (row + 1) * columns)),
  );
}

export default function ({ parentElement, data, setStateValue }) {
  const message = JSON.parse(new TextDecoder().decode(data), unpack);
  if (!parentElement.view) {
    parentElement.channel = new Channel(parentElement);
    parentElement.view = new VIEWS[message.view](parentElement, parentElement.channel);
  }
  parentElement.channel.connect(setStateValue, message.ack);
  parentElement.view.update(message);
  return () => setTimeout(() => parentElement.isConnected || parentElement.view.remove?.());
}
