// Keeps the app's own files, so that it opens and says so when Pawl cannot be reached.
// It answers only for the files in its cache, and puts only those of files.json there, so the API never passes through it.

const worker = /** @type {ServiceWorkerGlobalScope} */ (/** @type {unknown} */ (self));
const cacheName = `pawl ${worker.registration.scope}`;

worker.addEventListener("install", (event) => event.waitUntil(keepFiles().then(() => worker.skipWaiting())));
worker.addEventListener("activate", (event) => event.waitUntil(worker.clients.claim()));

worker.addEventListener("fetch", (event) => {
  const { request } = event;
  if (request.method !== "GET" || request.url.startsWith(`${worker.registration.scope}api/`)) return;
  event.respondWith(fetch(request).catch(async () => (await caches.match(request, { cacheName })) ?? Response.error()));
  if (request.mode === "navigate") event.waitUntil(keepFiles().catch(() => {}));
});

// Whatever a push holds, only the fixed line and a task's id are shown.
worker.addEventListener("push", (event) => {
  const [, id = ""] = /"id":"(t\d+)"/.exec(event.data?.text() ?? "") ?? [];
  event.waitUntil(worker.registration.showNotification("Pawl needs you", { body: id, icon: "icon.png", data: id ? `./#/task/${id}` : "./" }));
});

worker.addEventListener("notificationclick", (event) => {
  event.notification.close();
  event.waitUntil(worker.clients.openWindow(event.notification.data));
});

async function keepFiles() {
  /** @type {string[]} */
  const files = await (await fetch("files.json")).json();
  await (await caches.open(cacheName)).addAll(files.map((name) => `./${name}`));
}
