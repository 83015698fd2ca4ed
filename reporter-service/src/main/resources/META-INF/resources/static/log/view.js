const LETTERS = { job: 'L', provision: 'P' };

export function element(tag, className = '', text = '') {
  return Object.assign(document.createElement(tag), { className, textContent: text });
}

export const anchor = (part, number) => LETTERS[part] + number;

export function parseAnchor(hash) {
  const [, letter, digits] = /^#([LP])([1-9]\d{0,14})$/.exec(hash) ?? [];
  return letter && { part: letter === 'L' ? 'job' : 'provision', number: Number(digits) };
}

export function showState(node, state) {
  const words = state?.replace('-', ' ') ?? '';
  node.className = state ? `state ${state}` : '';
  // A screen reader would announce it again.
  if (node.textContent !== words) node.textContent = words;
}

export function showTrouble(error) {
  Object.assign(document.getElementById('trouble'), { hidden: !error, textContent: error?.message ?? '' });
}

export function lineRow(part, { number, spans }) {
  const row = element('div', 'line');
  row.id = anchor(part, number);
  row.dataset.number = number;
  const link = Object.assign(element('a', 'number', number), { href: `#${row.id}`, tabIndex: -1 });
  const text = element('span', 'text');
  text.append(...spans.map(styled));
  row.append(link, text);
  return row;
}

function styled({ text, style }) {
  const span = element('span', style.bold ? 'bold' : '', text);
  for (const layer of ['colour', 'background']) {
    if (style[layer]) {
      span.classList.add(layer);
      span.style.setProperty(`--${layer}`, style[layer]);
    }
  }
  return span;
}
