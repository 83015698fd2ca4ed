import { Fold } from './fold.js';
import { search } from './search.js';
import { ask } from './server.js';
import { parseAnchor, showState, showTrouble } from './view.js';

const LONGEST_WAIT_SECONDS = 16;
/** Keeps a flood of output to some ten requests a second. */
const PAUSE_MS = 50;
const RETRY_MS = 2000;

const byId = (id) => document.getElementById(id);
const sleep = (ms) => new Promise((resolve) => setTimeout(resolve, ms));
const folds = new Map();
const page = {
  rank: /^\d{1,7}$/.exec(new URLSearchParams(location.search).get('rank'))?.[0],
  get target() {
    return location.hash.slice(1);
  },
  sawRanks() {
    byId('rank-field').hidden = false;
  },
};

async function follow() {
  let shown;
  let wait = 0;
  while (!shown?.ended) {
    // A browser has six connections for a site, which tabs in the background must not use up.
    while (shown && document.hidden) {
      await new Promise((resolve) => document.addEventListener('visibilitychange', resolve, { once: true }));
    }
    try {
      const outline = await ask('outline', { seen: shown?.version, wait });
      await show(outline, shown);
      // A step's name or the verdict may come just after the lines, and wakes nobody.
      wait = outline.version === shown?.version ? Math.min(2 * wait, LONGEST_WAIT_SECONDS) : 1;
      shown = outline;
      showTrouble(null);
      await sleep(PAUSE_MS);
    } catch (error) {
      showTrouble(error.final ? error : new Error('The log cannot be reached. Trying again…'));
      if (error.final) return;
      await sleep(RETRY_MS);
    }
  }
}

async function show(outline, before) {
  const line = parseAnchor(location.hash);
  const watching = before ? innerHeight + scrollY >= document.documentElement.scrollHeight - 80 : !line;
  showState(byId('state'), outline.state);
  byId('size').textContent = `(${size(outline.bytes)})`;
  byId('binary').hidden = !outline.binary;
  byId('empty').hidden = outline.folds.length > 0;
  byId('empty').textContent = outline.ended ? 'This attempt printed nothing.' : 'No output yet.';
  arrange(outline.folds.map(({ key }) => key));
  const lastOfPart = new Map(before?.folds.map(({ part, key }) => [part, key]));
  await Promise.all(outline.folds.map((fold) => folds.get(fold.key).update(fold, {
    grown: outline.version !== before?.version && lastOfPart.get(fold.part) === fold.key,
    watching,
    mayOpen: Boolean(before || !line),
  })));
  if (!before && line) {
    await goToLine();
  } else if (watching && !outline.binary) {
    const wanted = outline.folds.find((fold) => fold.wanted);
    if (before) scrollTo(0, document.documentElement.scrollHeight);
    else if (wanted) showEndOf(folds.get(wanted.key).node);
  }
}

function showEndOf(node) {
  scrollBy(0, Math.max(0, node.getBoundingClientRect().bottom - innerHeight + 48));
}

/** Moves no node that stays, which would lose the focus and the selection. */
function arrange(keys) {
  for (const [key, fold] of folds) {
    if (!keys.includes(key)) {
      fold.node.remove();
      folds.delete(key);
    }
  }
  keys.forEach((key, place) => {
    if (!folds.has(key)) {
      folds.set(key, new Fold(page));
      byId('folds').insertBefore(folds.get(key).node, byId('folds').children[place] ?? null);
    }
  });
}

async function goToLine() {
  const line = parseAnchor(location.hash);
  if (!line) return;
  document.querySelector('.line.chosen')?.classList.remove('chosen');
  const row = await [...folds.values()].find((fold) => fold.holds(line))?.reveal(line.number);
  if (!row) {
    byId('found').textContent = `The log has no line ${line.number}${page.rank == null ? '' : ` of rank ${page.rank}`}.`;
    return;
  }
  row.classList.add('chosen');
  const { top, bottom } = row.getBoundingClientRect();
  if (top < byId('pinned').offsetHeight + 48 || bottom > innerHeight) row.scrollIntoView({ block: 'center' });
  row.firstChild.focus({ preventScroll: true });
}

async function chooseRank() {
  if (!byId('rank').reportValidity()) return;
  page.rank = byId('rank').value === '' ? undefined : String(byId('rank').valueAsNumber);
  const url = new URL(location);
  if (page.rank) url.searchParams.set('rank', page.rank);
  else url.searchParams.delete('rank');
  history.replaceState(null, '', url);
  await Promise.all([...folds.values()].map((fold) => fold.reload()));
  await search(page.rank);
}

function size(bytes) {
  const power = Math.min(3, Math.floor(Math.log10(Math.max(bytes, 1)) / 3));
  return `${Number((bytes / 1000 ** power).toFixed(1))} ${['bytes', 'kB', 'MB', 'GB'][power]}`;
}

addEventListener('hashchange', () => goToLine().catch(showTrouble));
addEventListener('keydown', (event) => {
  if (event.key === '/' && event.target.tagName !== 'INPUT' && !event.ctrlKey && !event.metaKey) {
    event.preventDefault();
    byId('search-text').select();
    byId('search-text').focus();
  }
});
byId('hits').addEventListener('click', (event) => {
  if (event.target.closest('a')?.hash === location.hash) goToLine().catch(showTrouble);
});
byId('search').addEventListener('submit', (event) => {
  event.preventDefault();
  search(page.rank);
});
byId('search-text').addEventListener('input', (event) => event.target.value || search());
byId('rank').addEventListener('change', () => chooseRank().catch(showTrouble));
if (page.rank) {
  byId('rank').value = page.rank;
  page.sawRanks();
}
follow();
