// Keeps the page live: fetches the same view again and changes only what differs,
// so that scrolling, selection and half-typed searches survive.

const interval = 1000;
let timer, pending;

function patch(node, fresh) {
  if (node.isEqualNode(fresh)) return;
  if (node.nodeName !== fresh.nodeName) return node.replaceWith(fresh);
  if (node.nodeType !== Node.ELEMENT_NODE) {
    node.nodeValue = fresh.nodeValue;
    return;
  }
  if (node === document.activeElement && node.matches("input, select")) return;
  for (const name of node.getAttributeNames()) {
    if (!fresh.hasAttribute(name)) node.removeAttribute(name);
  }
  for (const { name, value } of fresh.attributes) {
    if (node.getAttribute(name) !== value) node.setAttribute(name, value);
  }
  const children = [...node.childNodes];
  const freshChildren = [...fresh.childNodes];
  freshChildren.forEach((child, i) => (children[i] ? patch(children[i], child) : node.append(child)));
  children.slice(freshChildren.length).forEach((child) => child.remove());
}

async function refresh() {
  clearTimeout(timer);
  pending?.abort();
  if (document.hidden) return;
  const { signal } = (pending = new AbortController());
  let offline = false;
  try {
    const response = await fetch(location.href, { signal });
    const fresh = new DOMParser().parseFromString(await response.text(), "text/html");
    document.title = fresh.title;
    patch(document.body, fresh.body);
  } catch {
    offline = true;
  }
  if (signal.aborted) return;
  document.documentElement.classList.toggle("disconnected", offline);
  timer = setTimeout(refresh, interval);
}

// A form's fields are the address's query, so every search can be linked to.
function search(form) {
  const query = new URLSearchParams([...new FormData(form)].filter(([, value]) => value));
  history.replaceState(null, "", query.size ? `?${query}` : location.pathname);
  refresh();
}

document.addEventListener("input", (event) => search(event.target.form));
document.addEventListener("submit", (event) => {
  event.preventDefault();
  search(event.target);
});
document.addEventListener("keydown", (event) => {
  const field = document.querySelector("input[type=search]");
  if (event.key === "/" && field && event.target !== field) {
    event.preventDefault();
    field.focus();
  }
});
document.addEventListener("visibilitychange", refresh);
timer = setTimeout(refresh, interval);
