import { ask } from './server.js';
import { anchor, element, lineRow, showState, showTrouble } from './view.js';

const MOST_ROWS = 3000;
const CONTEXT = 5;
const numberOf = (row) => Number(row.dataset.number);

/** One step of the log. It holds a window of its lines, which moves on request and follows a growing end. */
export class Fold {
  node = element('details', 'fold');
  #name = element('span', 'name');
  #state = element('span');
  #count = element('span', 'muted count');
  #rows = element('div', 'rows');
  #nothing = element('p', 'muted nothing');
  #above = this.#bar(['Go to the start', () => this.#start()], ['Earlier lines', () => this.#earlier()]);
  #below = this.#bar(['Go to the end', () => this.#end()], ['Later lines', () => this.#later()]);
  #page;
  #fold;
  /** The range of lines that the rows stand for, without its end; null before the first load. */
  #window = null;
  #followsEnd = false;
  #work = Promise.resolve();

  /** The page gives the chosen `rank` and `target`, and is told `sawRanks()`. */
  constructor(page) {
    this.#page = page;
    const summary = element('summary');
    summary.append(this.#name, this.#state, this.#count);
    this.#above.hidden = this.#below.hidden = this.#nothing.hidden = true;
    this.#rows.tabIndex = 0;
    this.#rows.role = 'group';
    this.#rows.addEventListener('keydown', (event) => this.#walk(event));
    this.node.append(summary, this.#above, this.#rows, this.#nothing, this.#below);
    this.node.addEventListener('toggle', () => this.#queue(() => this.#fill()).catch(showTrouble));
  }

  holds({ part, number }) {
    return part === this.#fold.part && number >= this.#fold.from && number < this.#fold.to;
  }

  /** Takes a new outline at once, and then its new lines. Only a reader who is `watching` the end is taken past a flood. */
  update(fold, { grown, watching, mayOpen }) {
    const before = this.#fold;
    this.#fold = fold;
    this.#name.textContent = fold.name;
    this.#rows.ariaLabel = `Lines of ${fold.name}`;
    const count = fold.to - fold.from;
    this.#count.textContent = `${count.toLocaleString('en')} ${count === 1 ? 'line' : 'lines'}`;
    showState(this.#state, fold.state);
    if (fold.wanted && !before?.wanted && mayOpen) this.node.open = true;
    return this.#queue(async () => {
      // A step that becomes known takes its lines from the one before.
      if (this.#window && (this.#window.to > fold.to || this.#window.from < fold.from)) this.#window = null;
      if (this.#window && this.node.open && this.#followsEnd && (grown || this.#window.to < fold.to)) {
        await this.#later(watching);
        if (watching && !this.#followsEnd) await this.#end();
      } else if (grown && !this.node.open) {
        this.#window = null;
      }
      await this.#fill();
    });
  }

  reload() {
    return this.#queue(() => {
      this.#window = null;
      return this.#fill();
    });
  }

  reveal(number) {
    const row = () => this.#rows.querySelector(`#${anchor(this.#fold.part, number)}`);
    return this.#queue(async () => {
      if (!this.#window || !row()) {
        this.#replace(await this.#fetch(Math.max(this.#fold.from, number - CONTEXT), this.#fold.to));
      }
      this.node.open = true;
      return row();
    });
  }

  #queue(task) {
    const result = this.#work.then(task).finally(() => this.#label());
    this.#work = result.catch(() => {});
    return result;
  }

  async #fill() {
    if (this.node.open && !this.#window) await this.#end();
  }

  async #start() {
    this.#replace(await this.#fetch(this.#fold.from, this.#fold.to));
  }

  async #end() {
    this.#replace(await this.#fetch(this.#fold.from, this.#fold.to, true));
  }

  async #earlier() {
    const { from, rows } = await this.#fetch(this.#fold.from, this.#window.from, true);
    const first = this.#rows.firstChild;
    const top = first?.getBoundingClientRect().top;
    this.#rows.prepend(...rows);
    this.#window.from = from;
    while (this.#rows.childElementCount > MOST_ROWS) {
      this.#window.to = numberOf(this.#rows.lastChild);
      this.#followsEnd = false;
      this.#rows.lastChild.remove();
    }
    if (first) scrollBy(0, first.getBoundingClientRect().top - top);
  }

  /** Starts at the last line again, which may have been unfinished. */
  async #later(mayTrim = true) {
    if (!mayTrim && this.#rows.childElementCount >= MOST_ROWS) {
      this.#followsEnd = false;
      return;
    }
    const { from, to, rows, whole } = await this.#fetch(Math.max(this.#window.from, this.#window.to - 1), this.#fold.to);
    if (this.#rows.lastChild && numberOf(this.#rows.lastChild) >= from) this.#rows.lastChild.remove();
    this.#rows.append(...rows);
    this.#window.to = to;
    this.#followsEnd = whole;
    while (mayTrim && this.#rows.childElementCount > MOST_ROWS) {
      this.#window.from = numberOf(this.#rows.firstChild) + 1;
      this.#rows.firstChild.remove();
    }
  }

  #replace({ from, to, rows, whole }) {
    this.#rows.replaceChildren(...rows);
    this.#window = { from, to };
    this.#followsEnd = whole || to >= this.#fold.to;
  }

  async #fetch(from, to, last = false) {
    const { part } = this.#fold;
    const rank = part === 'job' ? this.#page.rank : null;
    const found = await ask(`${part}/lines`, { from, to, last, rank });
    if (found.lines.some((line) => line.rank != null)) this.#page.sawRanks();
    const rows = found.lines.map((line) => lineRow(part, line));
    rows.find((row) => row.id === this.#page.target)?.classList.add('chosen');
    return { from: found.from, to: found.to, rows, whole: found.to >= to };
  }

  #label() {
    const { from, to } = this.#window ?? this.#fold;
    this.#above.hidden = from <= this.#fold.from;
    this.#below.hidden = to >= this.#fold.to || this.#followsEnd;
    this.#nothing.hidden = !this.#window || this.#rows.childElementCount > 0;
    this.#nothing.textContent = `No lines of rank ${this.#page.rank} here.`;
    this.#rows.style.setProperty('--digits', String(this.#fold.to).length);
  }

  #bar(...actions) {
    const bar = element('div', 'more');
    for (const [words, action] of actions.reverse()) {
      const button = element('button', '', words);
      button.addEventListener('click', async () => {
        await this.#queue(() => this.#window && action()).catch(showTrouble);
        if (bar.hidden) this.#rows.focus({ preventScroll: true });
      });
      bar.append(button);
    }
    return bar;
  }

  /** Thousands of links must not lie in the way of Tab, so j and k move among them. */
  #walk(event) {
    if (!['j', 'k'].includes(event.key) || event.ctrlKey || event.metaKey || event.altKey) return;
    const row = event.target.closest('.line');
    const next = row
      ? (event.key === 'j' ? row.nextSibling : row.previousSibling)
      : [...this.#rows.children].find((other) => other.getBoundingClientRect().top >= innerHeight / 4) ?? this.#rows.lastChild;
    next?.firstChild.focus();
  }
}
