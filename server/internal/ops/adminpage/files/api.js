// Talks to the admin API.

const token = /** @type {HTMLMetaElement} */ (document.querySelector('meta[name="token"]')).content;

/** The page's own address without any login in it, which fetch would refuse. A proxy may serve it under a path. */
export const base = location.origin + location.pathname;

/**
 * Runs a command, and returns its JSON. A refusal throws an error with the server's words and its status.
 * @param {string} method
 * @param {string} command
 * @param {Record<string, any>} [values]
 * @param {AbortSignal} [signal]
 * @returns {Promise<any>}
 */
export async function run(method, command, values = {}, signal = AbortSignal.timeout(180_000)) {
  const reads = method === "GET";
  const query = reads ? new URLSearchParams(values) : "lines";
  const response = await fetch(`${base}v1/${command}?${query}`, {
    method,
    signal,
    credentials: "omit",
    headers: { Authorization: `Bearer ${token}` },
    body: reads ? undefined : JSON.stringify(values),
  });
  const answer = await response.json().catch(() => ({}));
  if (!response.ok) {
    throw Object.assign(new Error(answer.error ?? `the server answers ${response.status}`), { status: response.status });
  }
  return answer;
}

/** The jobs whose last try failed, each with why. @type {Map<Function, string>} */
const troubles = new Map();

/**
 * Runs a job again and again while the page is in view, and shows when it fails. It ends once the token is refused, as
 * each further try would count as a guess.
 * @param {number} pauseMs
 * @param {() => Promise<void>} job
 */
export async function repeat(pauseMs, job) {
  const banner = /** @type {HTMLElement} */ (document.getElementById("trouble"));
  for (let refused = false; !refused; ) {
    try {
      if (!document.hidden) {
        await job();
      }
      troubles.delete(job);
    } catch (/** @type {any} */ error) {
      refused = error.status === 401 || error.status === 403;
      const advice = refused ? "Load the page again to log in." : "What is shown may be out of date.";
      troubles.set(job, `${error.status ? error.message : "The server does not answer"}. ${advice}`);
    }
    banner.textContent = troubles.values().next().value ?? "";
    banner.hidden = troubles.size === 0;
    await new Promise((resume) => setTimeout(resume, troubles.has(job) ? 2000 : pauseMs));
  }
}
