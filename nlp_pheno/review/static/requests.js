// Requests to the server, and the one place where their failures are shown.

const error = document.getElementById("error");
export const CHANGED_MEANWHILE = 412;

// The response, or null once the failure has been shown.
export async function post(address, values, failure, options = {}) {
  let reason = "The server does not answer. Start it again, and open the address that it prints.";
  try {
    const body = new URLSearchParams(values);
    const response = await fetch(address, { method: "POST", body, redirect: "manual", ...options });
    if (response.ok || response.type === "opaqueredirect" || response.status === CHANGED_MEANWHILE) {
      // That something was not saved stays in view until it is.
      if (error.dataset.failure === failure) error.hidden = true;
      return response;
    }
    reason = await response.text();
  } catch {
    // The first reason stands.
  }
  error.dataset.failure = failure;
  error.textContent = `${failure} ${reason}`;
  error.hidden = false;
  return null;
}
