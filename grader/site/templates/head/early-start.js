// Once the style sheets are here, has Python load while the page is laid out.
// web/python/interpreter.ts takes it over from here.
if (self.earlyWorker) {
  const { files } = JSON.parse(document.getElementById("grader-runtime").textContent);
  const { port1, port2 } = new MessageChannel();
  earlyWorker.postMessage({ files, load: { role: "checker" } }, [port2]);
  self.earlyChecker = { worker: earlyWorker, port: port1 };
}
