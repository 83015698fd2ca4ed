const path = document.getElementById('log').dataset.path;

/** Fetches JSON from below the page. An error's `final` says that asking again is of no use. */
export async function ask(what, parameters, signal) {
  const query = new URLSearchParams(Object.entries(parameters).filter(([, value]) => value != null));
  const response = await fetch(`${path}/${what}?${query}`, { signal, headers: { Accept: 'application/json' } });
  if (!response.ok) {
    const problem = await response.json().catch(() => ({}));
    const error = new Error(problem.detail ?? `The server answered ${response.status}.`);
    throw Object.assign(error, { final: [401, 403, 404].includes(response.status) });
  }
  return response.json();
}
