/** Requests to the server, and their failures. */

export type FailureKind = "usage" | "unavailable" | "crashed" | "cancelled" | "offline";

export class Failure extends Error {
  constructor(
    message: string,
    readonly kind: FailureKind,
    readonly eventId: number | null = null,
  ) {
    super(message);
  }
}

export function messageOf(error: unknown): string {
  const text = error instanceof Error ? error.message : String(error);
  return text.replace(/^[a-z]+ /, (word) => (word === "vkreel " ? word : word.charAt(0).toUpperCase() + word.slice(1)));
}

/** Posts `body` if there is one. */
export async function request<T>(path: string, body?: unknown): Promise<T> {
  const post = { method: "POST", headers: { "content-type": "application/json" }, body: JSON.stringify(body) };
  const response = await fetch(`api/${path}`, body === undefined ? {} : post).catch(() => {
    throw new Failure("The server does not answer. Is `vkreel view` still running?", "offline");
  });
  if (response.headers.has("vkreel-error")) {
    const failure = (await response.json()) as { error: string; kind: FailureKind; event_id: number | null };
    throw new Failure(failure.error, failure.kind, failure.event_id);
  }
  if (!response.ok) throw new Failure(await response.text(), "unavailable");
  return (await response.json()) as T;
}
