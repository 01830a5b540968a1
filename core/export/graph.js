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
    edges: { arrowStrikethrough: false },
  });
  // vis-network would put every label in the middle of its arrow, and draw later arrows over it.
  network.on("afterDrawing", (pen) => {
    Object.assign(pen, { font: `15px ${face}`, textAlign: "center", textBaseline: "middle" });
    for (const { id, caption, captionAt } of graph.edges.filter((edge) => edge.caption)) {
      const { x, y } = network.body.edges[id].edgeType.getPoint(captionAt);
      caption.split("\n").forEach((line, number, lines) => {
        const [width, middle] = [pen.measureText(line).width + 6, y + 16 * (number - (lines.length - 1) / 2)];
        pen.fillStyle = colours.background;
        pen.fillRect(x - width / 2, middle - 8, width, 16);
        pen.fillStyle = colours.text;
        pen.fillText(line, x, middle);
      });
    }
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
