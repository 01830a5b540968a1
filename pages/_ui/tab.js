// What only the browser can see: failed uploads and downloads, double clicks, and a return to this tab.
export default function ({ data, parentElement, setStateValue }) {
  const watching = window.phraseweaveEmit;
  window.phraseweaveEmit = emitter(parentElement, data.tab, setStateValue);
  if (watching) return;
  const emit = (...event) => window.phraseweaveEmit(...event);

  const reported = new WeakSet();
  const fresh = (selector) =>
    [...document.querySelectorAll(selector)].filter((each) => !reported.has(each) && reported.add(each));
  new MutationObserver(() => {
    const failures = fresh('.st-key-loader [data-testid="stFileChip"][aria-invalid="true"]').map((chip) => [
      chip.querySelector('[data-testid="stFileChipName"]').title,
      chip.querySelector('[role="alert"]').textContent.replace("Error: ", ""),
    ]);
    if (failures.length) emit("failed", Object.fromEntries(failures));
    for (const mark of fresh(".passage mark")) mark.scrollIntoView({ block: "nearest" });
    if (fresh('[data-testid="stDownloadButtonError"]').length) emit("refresh"); // the page has the reason
  }).observe(document.body, { subtree: true, childList: true });

  // Another tab may have changed the project meanwhile.
  document.addEventListener("visibilitychange", () => document.hidden || emit("refresh"));

  // The second half of a double click would go to whatever button is drawn in the first one's place.
  document.addEventListener(
    "click",
    (event) => {
      const button = event.target.closest?.('[data-testid="stButton"]');
      if (event.detail > 1 && button && !button.closest(".st-key-history")) event.stopPropagation();
    },
    { capture: true },
  );

  // A page's link that is opened in a new tab keeps this tab's project.
  const keepProject = ({ target }) => {
    const link = target.closest?.('a[data-testid="stTopNavLink"], a[data-testid="stPageLink-NavLink"]');
    if (link) link.search = `project=${encodeURIComponent(new URLSearchParams(location.search).get("project"))}`;
  };
  for (const kind of ["pointerdown", "focusin"]) document.addEventListener(kind, keepProject);

  // Streamlit makes a step of the browser's history whenever the address changes, and Back would crawl through them.
  // Only another page is a step, and opening a cluster.
  const push = history.pushState.bind(history);
  const opensCluster = (url) => url.searchParams.has("cluster") && !!document.querySelector(".st-key-cluster-overview");
  // Streamlit sets the next page's query before its path, so the step that is left gets back the address that it had.
  let acted = new URL(location);
  for (const kind of ["pointerdown", "keydown"]) document.addEventListener(kind, () => (acted = new URL(location)), true);
  history.pushState = (state, title, url) => {
    const next = new URL(url, location);
    const isStep = next.pathname !== location.pathname || (opensCluster(next) && !location.search.includes("cluster="));
    if (isStep && acted.pathname === location.pathname) history.replaceState(history.state, "", acted);
    return isStep ? push(state, title, url) : history.replaceState(state, title, url);
  };
}
