// Text given to `element` is always set as text, never as HTML.
export function element(tag, attributes = {}, ...children) {
  const made = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) made[name] = value;
    else made.setAttribute(name, value);
  }
  made.append(...children);
  return made;
}

// Rebuilds `parent` only when `description` differs from last time, so focus and hover survive.
export function fill(parent, description, build) {
  const signature = JSON.stringify(description);
  if (parent.signature === signature) return;
  parent.signature = signature;
  parent.replaceChildren(...build());
}
