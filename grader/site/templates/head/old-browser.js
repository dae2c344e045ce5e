// Runs in each page's head, in a browser that may not even be able to read our other scripts.
(function (root) {
  const canRun = self.WebAssembly && WebAssembly.Exception && self.DecompressionStream;
  if (canRun && CSS.supports("selector(&:has(a))")) return;
  root.setAttribute("data-old-browser", "");
  addEventListener("load", function () {
    const widget = document.querySelector(
      "[data-part], [data-cell], [data-figure], #who, textarea",
    );
    if (!widget || document.querySelector("[data-python]")) return;
    const note = document.body.appendChild(document.createElement("div"));
    note.setAttribute("data-python", "failed");
    note.setAttribute("role", "alert");
    note.textContent = JSON.parse(document.getElementById("grader-runtime").textContent)
      .words["cells.old-browser"];
  });
})(document.documentElement);
