// Talking to the server. Addresses are relative, so each carries the page's token.

export const address = (path, query = {}) => `${path}?${new URLSearchParams(query)}`;

export async function request(url, options) {
  const response = await fetch(url, options).catch((error) => {
    if (error.name === "AbortError") throw error;
    throw new Error("The server does not answer. Is gbhlfd review still running?");
  });
  if (response.ok) return response;
  throw Object.assign(new Error((await response.text()).trim()), { status: response.status });
}

export const get = async (path, query) => (await request(address(`api/${path}`, query))).json();

export async function post(path, body = {}) {
  const headers = { "Content-Type": "application/json" };
  const options = { method: "POST", headers, body: JSON.stringify(body) };
  return (await request(`api/${path}`, options)).json();
}
