// The service worker, which keeps a copy of the page for when there is no network.

declare const self: ServiceWorkerGlobalScope;
/** The page's files, whose names change with their contents. The build fills this in. */
declare const FILES: string[];

const { scope } = self.registration;
const name = `${scope} ${FILES.join(" ")}`;

self.addEventListener("install", (event) => {
  const page = new Request("./", { cache: "no-cache" });
  event.waitUntil(
    caches
      .open(name)
      .then((cache) => cache.addAll([page, ...FILES]))
      .then(() => self.skipWaiting()),
  );
});

self.addEventListener("activate", (event) => {
  const prune = async () => {
    const stale = (await caches.keys()).filter((it) => it.startsWith(`${scope} `) && it !== name);
    await Promise.all(stale.map((it) => caches.delete(it)));
    await self.clients.claim();
  };
  event.waitUntil(prune());
});

self.addEventListener("fetch", (event) => {
  const { request } = event;
  const copy = (of: RequestInfo) => caches.match(of, { cacheName: name, ignoreVary: true });
  // The page itself comes from the network where it can, so that a new build shows at once.
  event.respondWith(
    request.mode === "navigate"
      ? fetch(request).catch(async () => (await copy("./")) ?? Response.error())
      : copy(request).then((kept) => kept ?? fetch(request)),
  );
});

export {};
