// The library comes from our own server, once, and defines drawGraph.
window.graphLibrary ??= new Promise((onload) => add(document.head, "script", { src: "graph.js", onload }));

export default function ({ data, parentElement, setStateValue }) {
  const root = parentElement.querySelector(".graph") ?? add(parentElement, "div", { className: "graph" });
  const emit = emitter(root, data.tab, setStateValue);
  root.style.height = `${Math.min(520, Math.max(210, data.box[3] * 1.15 + 20))}px`;
  root.role = "img";
  root.ariaLabel = `Network of ${data.nodes.map((node) => node.label).join("; ")}`;

  const draw = () => {
    const style = getComputedStyle(root);
    const [text, panel, background, accent] = ["text", "secondary-background", "background", "primary"].map((name) =>
      style.getPropertyValue(`--st-${name}-color`),
    );
    const drawn = JSON.stringify([data, text]);
    if (root.drawn === drawn) return;
    root.drawn = drawn;
    root.network?.destroy();
    root.network = drawGraph(root, structuredClone(data), { text, panel, background, accent }, (target) => {
      emit(...Object.entries(target)[0]);
      reveal("clicked");
    });
  };
  // A change of theme does not run the page again, and a canvas does not follow it by itself.
  clearInterval(root.watch);
  window.graphLibrary.then(() => {
    draw();
    clearInterval(root.watch);
    root.watch = setInterval(() => (root.isConnected ? draw() : clearInterval(root.watch)), 1000);
  });
}
