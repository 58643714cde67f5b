"""Notes in the browser when a picture is painted."""

from benchmarks.servers import OURS, PLAIN

BOUNDARY = {OURS: ".st-key-main-plot .js-line", PLAIN: ".contourlevel path"}

# The time of each frame that shows these elements in other places, and of each press and release.
WATCH = """selector => {
    const shape = () => [...document.querySelectorAll(selector)]
        .map(p => p.getAttribute("transform") ?? p.getAttribute("d")).join();
    let last = shape();
    Object.assign(window, {pictures: [], pointer: {}});
    for (const type of ["pointerdown", "pointerup"]) {
        addEventListener(type, event => pointer[type] = event.timeStamp, true);
    }
    const look = () => {
        const now = shape();
        if (now && now !== last) {
            last = now;
            const painted = new MessageChannel();  // its message is handled just after the paint
            painted.port1.onmessage = () => pictures.push(performance.now());
            painted.port2.postMessage(0);
        }
        requestAnimationFrame(look);
    };
    look();
}"""
