const VERDICTS = [["accepted", "✓", "Accept"], ["rejected", "✕", "Reject"]];

export default function ({ data, parentElement, setStateValue }) {
  const root = parentElement.querySelector(".table") ?? add(parentElement, "div", { className: "table" });
  const emit = emitter(root, data.tab, setStateValue);
  // A button that is drawn anew while it is pressed gets no click, so drawing waits for the release.
  root.draw = () => draw(root, parentElement, data, emit);
  root.onpointerdown = () => {
    root.pressed = true;
    const release = () => setTimeout(() => Object.assign(root, { pressed: false }).draw());
    for (const kind of ["pointerup", "pointercancel"]) addEventListener(kind, release, { once: true });
  };
  if (!root.pressed) root.draw();
}

function draw(root, parentElement, data, emit) {
  const drawn = JSON.stringify(data);
  if (root.drawn === drawn) return;
  const top = root.ids === JSON.stringify(data.ids) ? root.scrollTop : 0;
  const focused = [...root.querySelectorAll("[tabindex], button")].indexOf(parentElement.activeElement);
  Object.assign(root, { drawn, ids: JSON.stringify(data.ids) });
  root.replaceChildren();
  root.style.maxHeight = data.height ? `${data.height}px` : "";

  const table = add(root, "table");
  const head = table.createTHead().insertRow();
  for (const { label, kind, sort, help, width } of data.columns) {
    const cell = add(head, "th", { className: kind, title: help });
    cell.style.width = width;
    if (!sort) cell.textContent = label;
    else add(cell, "button", { textContent: label, onclick: () => emit("sort", sort) });
    if (sort && sort === data.order[0]) cell.ariaSort = data.order[1] ? "descending" : "ascending";
  }

  const body = table.createTBody();
  data.rows.forEach((values, number) => {
    const id = data.ids[number];
    const row = body.insertRow();
    row.ariaSelected = id === data.selected;
    if (data.selectable) {
      row.tabIndex = 0;
      row.onclick = () => {
        for (const each of body.rows) each.ariaSelected = each === row;
        emit("select", id);
        if (data.details) reveal(data.details);
      };
      row.onkeydown = (event) => {
        const next = { ArrowDown: row.nextSibling, ArrowUp: row.previousSibling, Enter: row }[event.key];
        if (!next || event.target !== row) return;
        event.preventDefault();
        next.focus();
        next.click();
      };
    }
    values.forEach((value, place) => {
      const { kind } = data.columns[place];
      const cell = add(row, "td", { className: kind });
      if (kind === "verdict") drawVerdict(cell, value, (verdict) => emit("verdict", id, verdict));
      else if (kind === "share" && value !== null) drawShare(cell, value);
      else add(cell, "bdi", { textContent: value ?? "–", title: String(value ?? "").length > 12 ? value : "" });
    });
  });
  root.scrollTop = top;
  root.querySelectorAll("[tabindex], button")[focused]?.focus({ preventScroll: true });
}

// A button lights up only when the server answers with the saved verdict.
function drawVerdict(cell, [current, conflict], decide) {
  for (const [verdict, sign, action] of VERDICTS) {
    const button = add(cell, "button", { textContent: sign, className: verdict, title: action, ariaLabel: action });
    button.ariaPressed = current === verdict;
    if (conflict) Object.assign(button, { title: `${action} every spelling. It is ${conflict}.` }).classList.add("conflict");
    button.onclick = (event) => {
      event.stopPropagation();
      if (event.detail < 2) decide(current === verdict && !conflict ? "" : verdict); // a double click is one click
    };
  }
}

function drawShare(cell, share) {
  cell.textContent = share > 0 && share < 0.0005 ? "<0.1%" : `${(100 * share).toFixed(1)}%`;
  cell.style.setProperty("--share", `${100 * share}%`);
}
