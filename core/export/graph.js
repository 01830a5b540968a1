// Draws a network with vis-network. Labels go on a canvas and tooltips in as text, so words stay literal.
function drawGraph(container, graph, colours, onClick) {
  const face = "'Source Sans', system-ui, sans-serif";
  const network = new vis.Network(container, graph, {
    physics: false,
    interaction: { hover: true, zoomView: false, tooltipDelay: 150, selectConnectedEdges: false },
    nodes: {
      margin: 10,
      font: { color: colours.text, size: graph.fontSize, face },
      color: {
        background: colours.panel,
        border: "#8A8F98",
        highlight: { background: colours.panel, border: colours.accent },
        hover: { background: colours.panel, border: colours.accent },
      },
      labelHighlightBold: false,
    },
    edges: {
      font: { color: colours.text, size: 14, face, strokeWidth: 0, background: colours.background },
      arrowStrikethrough: false,
    },
  });
  // vis-network fits the nodes alone. The arches need room too.
  const fit = () => {
    const [left, top, width, height] = graph.box;
    const scale = Math.min(container.clientWidth / width, container.clientHeight / height, 1.25);
    network.moveTo({ position: { x: left + width / 2, y: top + height / 2 }, scale: scale || 1 });
  };
  network.on("resize", fit);
  network.once("afterDrawing", () => setTimeout(fit));
  network.on("hoverNode", () => (container.style.cursor = "pointer"));
  network.on("hoverEdge", () => (container.style.cursor = "pointer"));
  network.on("blurNode", () => (container.style.cursor = ""));
  network.on("blurEdge", () => (container.style.cursor = ""));
  network.on("click", ({ nodes, edges }) => {
    if (nodes.length) onClick({ node: nodes[0] });
    else if (edges.length) onClick({ edge: edges[0] });
  });
  fit();
  return network;
}
