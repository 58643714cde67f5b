// Invisible: tells the server which tab this is, and reloads the page once its session is gone.
const KEY = "svm-playground";
const CHECK_MS = 3000;

// The tab's own note: its name, the address that it last wrote, and whether its page has closed.
function note(changes) {
  try {
    const stored = JSON.parse(sessionStorage.getItem(KEY)) ?? {};
    sessionStorage.setItem(KEY, JSON.stringify({ ...stored, ...changes }));
    return stored;
  } catch {
    return {}; // the browser blocks storage, so every load is a new tab
  }
}

export const noteAddress = () => note({ address: location.search });

// A duplicated tab gets a copy of the note while the original's page is still open.
function greeting() {
  const { tab, closed, address } = note({ closed: false });
  const fresh = () => Array.from(crypto.getRandomValues(new Uint8Array(16)), (n) => n.toString(16).padStart(2, "0")).join("");
  const names = tab && closed ? { tab, original: "" } : { tab: fresh(), original: tab ?? "" };
  note({ tab: names.tab });
  addEventListener("pagehide", () => note({ closed: true }));
  return { ...names, followsLink: location.search !== "" && location.search !== address };
}

let said; // once for each load of the page

export class Visit {
  update({ token }) {
    if (said) return said.token === token || location.reload();
    said = { token, ...greeting() };
    this.check();
    setInterval(() => document.hidden || this.check(), CHECK_MS);
    addEventListener("visibilitychange", () => document.hidden || this.check());
  }

  async check() {
    const request = { method: "POST", body: JSON.stringify(said), signal: AbortSignal.timeout(10 * CHECK_MS) };
    const answer = await fetch("visit", request).then((response) => response.text()).catch(() => "");
    if (answer !== "over" || this.reloading) return;
    this.reloading = true;
    location.reload();
  }
}
