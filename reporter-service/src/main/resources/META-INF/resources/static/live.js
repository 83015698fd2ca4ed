// Keeps a run's page current. It changes only the nodes that differ, so scrolling, focus, selections and folds stay.

const PAUSE_MS = 2000;
const live = document.getElementById("live");

function patch(node, wanted) {
  if (node.isEqualNode(wanted)) return;
  if (node.nodeType !== Node.ELEMENT_NODE) {
    node.nodeValue = wanted.nodeValue;
    return;
  }
  for (const name of new Set([...node.getAttributeNames(), ...wanted.getAttributeNames()])) {
    const value = wanted.getAttribute(name);
    if (name === "open" || value === node.getAttribute(name)) continue;
    if (value === null) node.removeAttribute(name);
    else node.setAttribute(name, value);
  }
  patchChildren(node, wanted);
}

// Children are paired by their id, or else by their place. Moving the one with the focus would blur it.
function patchChildren(parent, wanted) {
  const byId = new Map([...parent.children].filter((child) => child.id).map((child) => [child.id, child]));
  let next = parent.firstChild;
  const dropUntil = (stop) => {
    while (next !== stop) {
      const dropped = next;
      next = next.nextSibling;
      dropped.remove();
    }
  };
  for (const child of [...wanted.childNodes]) {
    const match = child.id ? byId.get(child.id) : next?.nodeName === child.nodeName && !next.id ? next : null;
    if (match?.parentNode === parent) {
      dropUntil(match);
      next = match.nextSibling;
    } else {
      parent.insertBefore(match ?? child, next);
    }
    if (match) patch(match, child);
  }
  dropUntil(null);
}

async function refresh() {
  const answer = await fetch(location.href);
  if (answer.status === 401 || answer.status === 404) location.reload();
  if (!answer.ok) throw new Error(`the server answered ${answer.status}`);
  const page = new DOMParser().parseFromString(await answer.text(), "text/html");
  document.title = page.title;
  patch(live, page.getElementById("live"));
}

const outage = Object.assign(document.createElement("p"), {
  className: "note outage infra-error",
  role: "alert",
  textContent: "Sluice does not answer, so this page may be out of date.",
});

while (live.hasAttribute("data-live")) {
  await new Promise((resume) => setTimeout(resume, PAUSE_MS));
  if (document.hidden) continue;
  await refresh().then(
    () => outage.remove(),
    () => outage.isConnected || document.body.append(outage),
  );
}
