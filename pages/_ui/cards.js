export default function ({ data, parentElement, setStateValue }) {
  const root = parentElement.querySelector(".cards") ?? add(parentElement, "div", { className: "cards" });
  const emit = emitter(root, data.tab, setStateValue);
  const drawn = JSON.stringify(data);
  if (root.drawn === drawn) return;
  root.drawn = drawn;
  root.replaceChildren();
  for (const { id, colour, title, body, foot, badge } of data.cards) {
    const card = add(root, "button", { className: `card ${badge}`, onclick: () => emit("select", id) });
    card.style.borderLeftColor = colour;
    add(card, "strong", { textContent: title });
    const examples = add(card, "span", { className: "examples" });
    for (const each of body) add(examples, "bdi", { textContent: each });
    const small = add(card, "small", { textContent: foot });
    if (badge) add(small, "strong", { textContent: badge });
  }
}
