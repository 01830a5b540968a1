// A diagram is an SVG from the server, which has escaped every word. A web is drawn by vis-network, over its legend.
export default function ({ data, parentElement, setStateValue }) {
  const root = parentElement.querySelector(".graph") ?? add(parentElement, "div", { className: "graph" });
  const emit = emitter(root, data.tab, setStateValue);
  const act = ({ target }) => {
    const action = target.closest(".mark")?.dataset.action;
    if (action) emit("click", JSON.parse(action));
  };

  const draw = () => {
    const style = getComputedStyle(root);
    const [text, panel, background, accent] = ["text", "secondary-background", "background", "primary"].map((name) =>
      style.getPropertyValue(`--st-${name}-color`),
    );
    const drawn = JSON.stringify([data, text, data.web && innerHeight]);
    if (root.drawn === drawn) return;
    root.drawn = drawn;
    root.network?.destroy();
    root.network = null;
    root.innerHTML = data.svg;
    const svg = root.querySelector("svg");
    const width = svg.width.baseVal.value;
    svg.style.width = `clamp(${0.6 * width}px, 100%, ${(data.web ? 1 : Math.max(1.1, innerHeight / 760)) * width}px)`;
    for (const mark of root.querySelectorAll(".bar, .label")) Object.assign(mark, { tabIndex: 0, role: "button" });
    Object.assign(svg, { onclick: act, onkeydown: (event) => event.key === "Enter" && act(event) });
    if (!data.web) return;
    const canvas = root.insertBefore(add(root, "div", { className: "web", role: "img", ariaLabel: svg.ariaLabel }), svg);
    canvas.style.height = `${Math.max(320, innerHeight - 250)}px`;
    const colours = { text, panel, background, accent };
    root.network = drawWeb(canvas, structuredClone(data.web), colours, (action) => emit("click", action));
  };

  clearInterval(root.watch);
  if (!data.web) return draw();
  // The library comes from our own server, once. A canvas does not follow a change of theme by itself.
  window.graphLibrary ??= new Promise((onload) => add(document.head, "script", { src: "graph.js", onload }));
  window.graphLibrary.then(() => {
    draw();
    clearInterval(root.watch);
    root.watch = setInterval(() => (root.isConnected ? draw() : clearInterval(root.watch)), 1000);
  });
}
