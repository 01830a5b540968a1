const VERDICTS = [["accepted", "✓", "Accept"], ["rejected", "✕", "Reject"]];
const KEYS = { a: "accepted", r: "rejected" };
const ROW = 26; // pixels, in a table that holds only a window of its rows
const TALLEST = 8e6; // browsers lay out nothing much taller

export default function ({ data, parentElement, setStateValue }) {
  const root = parentElement.querySelector(".table") ?? create(parentElement);
  Object.assign(root, { data, emit: emitter(root, data.tab, setStateValue) });
  if (!root.pressed) draw(root);
}

function create(parent) {
  const root = add(parent, "div", { className: "table" });
  // A button that is drawn anew while it is pressed gets no click, so drawing waits for the release.
  root.onpointerdown = () => {
    const press = (root.pressed = {}); // the next one may begin before this one's timer fires
    const release = () => setTimeout(() => root.pressed === press && draw(Object.assign(root, { pressed: false })));
    for (const kind of ["pointerup", "pointercancel"]) addEventListener(kind, release, { once: true });
  };
  root.onscroll = () => {
    if (root.data.window && (root.data.window.size * ROW > TALLEST)) placeWindow(root);
    clearTimeout(root.timer);
    root.timer = setTimeout(() => askForRows(root), 60);
  };
  const gone = new AbortController();
  const whileHere = (act) => (event) => (root.isConnected ? act(event) : (gone.abort(), watcher.disconnect()));
  const refit = whileHere(() => requestAnimationFrame(() => (fit(root), root.pressed || draw(root))));
  const watcher = new ResizeObserver(refit);
  for (const each of [root, document.querySelector('[data-testid="stMainBlockContainer"]')]) watcher.observe(each);
  addEventListener("resize", refit, gone);
  addEventListener("keydown", whileHere((event) => pressKey(root, event)), gone);
  return root;
}

// A table that fills the window leaves `below` pixels under it. On a phone, tables stand one above another.
function fit(root) {
  const { height, below } = root.data;
  const top = root.getBoundingClientRect().top + document.querySelector('[data-testid="stMain"]').scrollTop;
  const room = innerWidth < 640 ? 0.55 * innerHeight : Math.max(innerHeight - top - below - 12, 200);
  root.style.maxHeight = below !== null ? `${Math.floor(room)}px` : height ? `${height}px` : "";
}

function draw(root) {
  const { data, emit } = root;
  const shown = data.columns.map(({ room }) => room <= root.offsetWidth);
  const drawn = JSON.stringify([data, root.offsetWidth]);
  if (root.drawn === drawn) return;
  const about = JSON.stringify(data.window?.about ?? data.ids);
  const top = root.about === about ? root.scrollTop : (data.window?.start ?? 0) * ROW;
  const focused = root.getRootNode().activeElement?.dataset?.place;
  Object.assign(root, { drawn, about });
  root.replaceChildren();
  root.classList.toggle("windowed", !!data.window);
  fit(root);

  const table = add(root, "table");
  const head = table.createTHead().insertRow();
  data.columns.forEach(({ label, kind, sort, help, width }, place) => {
    const cell = add(head, "th", { className: kind, title: help, hidden: !shown[place] });
    cell.style.width = width;
    if (!sort) cell.textContent = label;
    else add(cell, "button", { textContent: label, onclick: () => emit("sort", sort) }).dataset.place = sort;
    if (sort && sort === data.order[0]) cell.ariaSort = data.order[1] ? "descending" : "ascending";
  });
  root.above = data.window && table.createTBody();
  root.body = Object.assign(table.createTBody(), { className: "rows" });
  root.beneath = data.window && table.createTBody();
  data.rows.forEach((values, number) => drawRow(root, values, data.ids[number], shown));
  if (data.window) placeWindow(root, top);
  for (const side of ["left", "right"]) dropWords([...root.querySelectorAll(`td.${side}`)], side === "left");
  root.scrollTop = top;
  [...root.querySelectorAll("[data-place]")].find((each) => each.dataset.place === focused)?.focus({ preventScroll: true });
}

function drawRow(root, values, id, shown) {
  const { data, emit } = root;
  const row = Object.assign(root.body.insertRow(), { ariaSelected: id === data.selected, key: id });
  if (data.selectable) {
    row.tabIndex = 0;
    row.dataset.place = JSON.stringify([id]);
    row.onclick = () => {
      for (const each of root.body.rows) each.ariaSelected = each === row;
      emit("select", id);
    };
    row.onkeydown = (event) => {
      const next = { ArrowDown: row.nextSibling, ArrowUp: row.previousSibling, Enter: row }[event.key];
      if (!next || event.target !== row) return;
      event.preventDefault();
      moveTo(next);
    };
  }
  values.forEach((value, place) => {
    const { kind } = data.columns[place];
    const cell = add(row, "td", { className: kind, hidden: !shown[place] });
    if (kind === "verdict") drawVerdict(cell, value, id, (verdict) => emit("verdict", id, verdict));
    else if (kind === "share" && value !== null) drawShare(cell, value);
    else if (Array.isArray(value)) drawPieces(add(cell, "bdi"), value);
    else add(cell, "bdi", { textContent: value ?? "–", title: String(value ?? "").length > 12 ? value : "" });
  });
}

function moveTo(row) {
  row.focus();
  row.click();
}

function pressKey(root, event) {
  const typing = event.composedPath()[0].matches?.("input, textarea, [role=combobox]");
  if (!root.data.keys || typing || event.ctrlKey || event.metaKey || event.altKey || event.repeat) return;
  const row = [...root.body.rows].find((each) => each.ariaSelected === "true");
  const key = event.key.toLowerCase();
  if (!row || !(key in KEYS || key === "s")) return;
  if (key === "s") root.emit("skip", row.key);
  else root.emit("verdict", row.key, KEYS[key]);
  if (row.nextSibling) moveTo(row.nextSibling);
}

// The row at the top of the view. Where the rows would be too tall, a pixel stands for more of them.
function firstInView(root, top = root.scrollTop) {
  const all = root.data.window.size * ROW;
  return (top / ROW) * (all > TALLEST ? (all - root.clientHeight) / (TALLEST - root.clientHeight) : 1);
}

// Empty space stands for the rows that the server has kept.
function placeWindow(root, top = root.scrollTop) {
  const { window, rows } = root.data;
  const rest = Math.min(window.size * ROW, TALLEST) - rows.length * ROW;
  const above = Math.min(Math.max(top - (firstInView(root, top) - window.start) * ROW, 0), rest);
  for (const [body, height] of [[root.above, above], [root.beneath, rest - above]]) {
    (body.rows[0] ?? body.insertRow()).style.height = `${height}px`;
  }
}

function askForRows(root) {
  const { window, rows } = root.data;
  if (!window) return;
  const first = Math.floor(firstInView(root));
  const last = first + Math.ceil(root.clientHeight / ROW);
  if (Math.max(first - 10, 0) < window.start || Math.min(last + 10, window.size) > window.start + rows.length) {
    root.emit("scroll", window.about, first);
  }
}

// A button lights up only when the server answers with the saved verdict.
function drawVerdict(cell, [current, conflict], id, decide) {
  for (const [verdict, sign, action] of VERDICTS) {
    const button = add(cell, "button", { textContent: sign, className: verdict, title: action, ariaLabel: action });
    button.ariaPressed = current === verdict;
    button.dataset.place = JSON.stringify([id, verdict]);
    if (conflict) Object.assign(button, { title: `${action} every spelling. It is ${conflict}.` }).classList.add("conflict");
    button.onclick = (event) => {
      event.stopPropagation();
      if (event.detail < 2) decide(current === verdict && !conflict ? "" : verdict); // a double click is one click
    };
  }
}

function drawPieces(parent, pieces) {
  for (const [text, mark] of pieces) add(parent, "span", { textContent: text, className: mark ? `mark-${mark}` : "" });
}

// Context that does not fit loses whole words from its far end. A script with no spaces is left to the style sheet.
function dropWords(cells, fromStart) {
  if (!cells.length) return;
  const { fontSize, fontFamily } = getComputedStyle(cells[0]);
  const ruler = Object.assign(document.createElement("canvas").getContext("2d"), { font: `${fontSize} ${fontFamily}` });
  const width = cells[0].clientWidth - 12;
  for (const cell of cells) {
    const spans = [...cell.querySelectorAll("span")];
    let room = !/[\u2e80-\u9fff\u0e00-\u0e7f]/.test(cell.textContent) ? width : Infinity;
    for (const span of fromStart ? spans.reverse() : spans) {
      const words = span.textContent.split(/(?<= )/);
      const boldness = span.className ? 1.08 : 1;
      const fits = (word) => (room -= boldness * ruler.measureText(word).width) >= 0;
      span.textContent = (fromStart ? words.reverse().filter(fits).reverse() : words.filter(fits)).join("");
    }
  }
}

function drawShare(cell, share) {
  cell.textContent = share > 0 && share < 0.0005 ? "<0.1%" : `${(100 * share).toFixed(1)}%`;
  cell.style.setProperty("--share", `${100 * share}%`);
}
