// The one Streamlit component. Each mounted element keeps a view, which is updated in place.
import { Channel } from "./channel.js";
import { Chart, Preloader } from "./chart.js";
import { parse } from "./message.js";
import { Poller } from "./poller.js";
import { Sliders } from "./sliders.js";
import { Visit } from "./visit.js";

const VIEWS = { chart: Chart, poller: Poller, preloader: Preloader, sliders: Sliders, visit: Visit };

export default function ({ parentElement, data, setStateValue }) {
  const message = parse(new TextDecoder().decode(data));
  if (!parentElement.view) {
    parentElement.channel = new Channel(parentElement);
    parentElement.view = new VIEWS[message.view](parentElement, parentElement.channel);
  }
  parentElement.channel.connect(setStateValue, message.ack);
  parentElement.view.update(message);
  return () => setTimeout(() => parentElement.isConnected || parentElement.view.remove?.());
}
