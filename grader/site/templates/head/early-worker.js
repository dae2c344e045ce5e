// A worker needs the page's thread to start, and that is free only while the style sheets load.
self.earlyWorker = new Worker(document.currentScript.dataset.worker, { type: "module" });
earlyWorker.onerror = (event) => {
  event.preventDefault();
  self.earlyWorker = self.earlyChecker = undefined;
};
