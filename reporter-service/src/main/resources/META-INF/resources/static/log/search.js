import { ask } from './server.js';
import { anchor, element } from './view.js';

const field = document.getElementById('search-text');
const found = document.getElementById('found');
const list = document.getElementById('hits');
let running;

/** Searches on the server, since most of a large log is never loaded. */
export async function search(rank) {
  running?.abort();
  const { signal } = (running = new AbortController());
  const text = field.value;
  list.hidden = true;
  found.textContent = text && 'Searching…';
  if (!text) return;
  try {
    const parts = rank == null ? ['provision', 'job'] : ['job'];
    const answers = await Promise.all(parts.map((part) => ask(`${part}/search`, { text, rank }, signal)));
    const items = answers.flatMap(({ hits }, i) => hits.map((hit) => item(parts[i], hit)));
    list.replaceChildren(...items);
    list.hidden = items.length === 0;
    found.textContent = answers.some(({ more }) => more)
      ? `The first ${items.length} matching lines. There are more.`
      : `${items.length || 'No'} matching ${items.length === 1 ? 'line' : 'lines'}.`;
  } catch (error) {
    if (!signal.aborted) found.textContent = error.message;
  }
}

function item(part, { number, before, match, after }) {
  const link = Object.assign(element('a'), { href: `#${anchor(part, number)}` });
  const text = element('span', 'text');
  text.append(element('span', '', before), element('mark', '', match), element('span', '', after));
  link.append(element('span', 'number', anchor(part, number)), text);
  const entry = element('li');
  entry.append(link);
  return entry;
}
