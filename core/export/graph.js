// Draws a web of words with vis-network. Labels go on a canvas and tooltips in as text, so words stay literal.
function drawWeb(container, web, colours, onClick) {
  const face = "Arial, Helvetica, sans-serif";
  const border = (grown) => ({ background: colours.panel, border: grown ? "#E69F00" : "#8A8F98" });
  const lit = (grown) => ({ ...border(grown), border: colours.accent });
  const nodes = web.nodes.map((node) => ({ ...node, borderWidth: node.grown ? 3 : 1, color: { ...border(node.grown), highlight: lit(node.grown), hover: lit(node.grown) } }));
  const network = new vis.Network(container, { nodes, edges: web.edges }, {
    physics: false,
    interaction: { hover: true, tooltipDelay: 150, selectConnectedEdges: false, zoomSpeed: 0.4 },
    nodes: { margin: { top: 5, bottom: 5, left: 7, right: 7 }, font: { color: colours.text, size: web.wordSize, face }, labelHighlightBold: false },
    edges: { smooth: false, arrowStrikethrough: false },
  });
  // vis-network would put a label off the middle of what can be seen of its link, and draw later links over it.
  network.labels = [];
  network.on("afterDrawing", (pen) => {
    Object.assign(pen, { font: `${web.labelSize}px ${face}`, textAlign: "center", textBaseline: "middle" });
    network.labels = web.edges.map((edge) => {
      const { from, to } = network.body.edges[edge.id].edgeType.findBorderPositions(pen);
      const [x, y, width] = [(from.x + to.x) / 2, (from.y + to.y) / 2, pen.measureText(edge.caption).width + 4];
      pen.fillStyle = colours.background;
      pen.fillRect(x - width / 2, y - 7, width, 14);
      pen.fillStyle = colours.text;
      pen.fillText(edge.caption, x, y);
      return { x, y, width, edge };
    });
  });
  const fit = () => {
    const [width, height] = web.size;
    const scale = Math.min(container.clientWidth / (width + 20), container.clientHeight / (height + 20), 1.3);
    network.moveTo({ position: { x: width / 2, y: height / 2 }, scale: scale || 1 });
  };
  network.on("resize", fit);
  network.once("afterDrawing", () => setTimeout(fit));
  for (const kind of ["Node", "Edge"]) {
    network.on(`hover${kind}`, () => (container.style.cursor = "pointer"));
    network.on(`blur${kind}`, () => (container.style.cursor = ""));
  }
  // A label belongs to its own link, even where another one passes nearer to the pointer.
  network.on("click", ({ nodes, edges, pointer: { canvas } }) => {
    const label = network.labels.findLast(({ x, y, width }) => Math.abs(canvas.x - x) < width / 2 && Math.abs(canvas.y - y) < 7);
    const clicked = label?.edge ?? web.nodes[nodes[0]] ?? web.edges[edges[0]];
    if (clicked) onClick(clicked.action);
  });
  fit();
  return network;
}
