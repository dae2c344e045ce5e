// Runs one student at a time, each in a new worker. For each, the input is a mark, a line of JSON
// for each part, and "end". This thread stays free, so that it notices when the grader has gone.

const beside = (name: string) => new URL(name, import.meta.url);
const interpreter = new WebAssembly.Module(Deno.readFileSync(beside("interpreter")));
const [argument] = Deno.args;

function newWorker(mostBytes?: number): Worker {
  const worker = new Worker(beside("worker.js"), { type: "module" });
  worker.postMessage({ interpreter, mostBytes });
  return worker;
}

if (argument === "prepare") newWorker();
else {
  let unfinished = "";
  let worker: Worker | undefined;
  // Deno would start its thread for signals later, and it would be taken for a student's.
  Deno.addSignalListener("SIGINT", () => Deno.exit());
  console.log("ready");
  for await (const text of Deno.stdin.readable.pipeThrough(new TextDecoderStream())) {
    const lines = (unfinished + text).split(/\r?\n/);
    unfinished = lines.pop()!;
    for (const line of lines) {
      if (worker) worker.postMessage(line);
      else {
        worker = newWorker(Number(argument));
        // The mark, which no worker sees, sets our lines apart from what the code prints.
        worker.onmessage = ({ data }) => console.log(`\n${line}${data}`);
      }
      if (line === "end") worker = undefined;
    }
  }
  Deno.exit(); // An endless loop must not outlive the grader.
}
