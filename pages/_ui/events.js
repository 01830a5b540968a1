// Sends Python the latest events, each with a rising number. Streamlit may merge quick changes into one run.
function emitter(root, tab, setStateValue) {
  root.tab = tab;
  root.events ??= [];
  return (...event) => {
    const number = Math.max(Date.now(), (root.events.at(-1)?.[0] ?? 0) + 1);
    root.events = [...root.events.slice(-49), [number, root.tab, ...event]];
    setStateValue("events", root.events);
  };
}

function add(parent, tag, properties = {}) {
  return parent.appendChild(Object.assign(document.createElement(tag), properties));
}
