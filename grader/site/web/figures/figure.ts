/** <grader-figure>: Python redraws the picture as its controls move. */

import { find, findAll, latestOnly, setText, word } from "../page.ts";
import { ask, isReady, prepareFigure } from "../python/python.ts";

class Figure extends HTMLElement {
  /** Buttons that were pressed, and that Python has yet to act on. */
  #pressed: HTMLElement[] = [];

  connectedCallback(): void {
    prepareFigure(this.dataset.figure!);
    const form = find<HTMLFormElement>(this, "form");
    form.oninput = () => this.#follow();
    for (const button of findAll(form, "[data-edits]")) {
      button.onclick = () => {
        this.#pressed.push(button);
        this.#follow();
      };
    }
    find(this, "[data-restore]").onclick = () => {
      this.#pressed = [];
      form.reset();
      this.#follow();
    };
    const drawing = find(this, "[data-drawing]");
    drawing.onpointerdown = (event) => this.#drag(drawing, event);
    drawing.onlostpointercapture = ({ target }) => {
      if (target === drawing) drawing.onpointermove = null;
    };
    if (this.#inputs.some(wasMoved)) this.#follow();
  }

  /** Dragging a line moves its slider. The pointer is held outside the picture, which is redrawn. */
  #drag(drawing: HTMLElement, down: PointerEvent): void {
    const handle = (down.target as Element).closest<SVGGElement>("[data-drags]");
    if (!handle || down.button !== 0) return;
    const slider = find<HTMLInputElement>(this, `input[name=${handle.dataset.drags}]`);
    const [low, high, start, end] = handle.dataset.scale!.split(" ").map(Number);
    const toPicture = handle.getScreenCTM()!.inverse();
    down.preventDefault();
    drawing.setPointerCapture(down.pointerId);
    drawing.onpointermove = ({ clientX, clientY }) => {
      const { x } = new DOMPoint(clientX, clientY).matrixTransform(toPicture);
      const position = nearestStop(slider, low + (high - low) * (x - start) / (end - start));
      if (position === slider.valueAsNumber) return;
      slider.valueAsNumber = position;
      this.#follow();
    };
  }

  get #inputs(): HTMLInputElement[] {
    return findAll(this, "form input");
  }

  #follow(): void {
    for (const slider of this.#inputs.filter(({ type }) => type === "range")) {
      slider.ariaValueText = stop(slider, "labels");
      setText(find(slider.parentElement!, "b"), slider.ariaValueText);
    }
    if (!isReady()) setText(find(this, ".g-waiting"), word("figure-waiting"));
    this.#draw();
  }

  #ask<Result>(op: "draw" | "press", fields = {}): Promise<Result> {
    const chosen = this.#inputs.filter((input) => input.type !== "radio" || input.checked);
    const settings = Object.fromEntries(chosen.map((input) => [input.name, setting(input)]));
    return ask(op, { name: this.dataset.figure, settings, ...fields });
  }

  #draw = latestOnly(async () => {
    let refusal = "";
    const refuse = (fault: Error) => refusal = fault.message;
    await this.#applyPresses().catch(refuse);
    await this.#ask<Record<string, string>>("draw").then(({ svg, description }) => {
      find(this, "[data-drawing]").innerHTML = svg;
      setText(find(this, ".g-description"), description);
    }, refuse);
    setText(find(this, ".g-waiting"), "");
    setText(find(this, ".g-notice"), refusal);
  });

  async #applyPresses(): Promise<void> {
    const pressed = this.#pressed;
    while (pressed.length) {
      const { edits, action } = pressed.shift()!.dataset;
      const text = await this.#ask<string>("press", { action, luck: Math.random() });
      if (pressed !== this.#pressed) return; // Reset meanwhile.
      find<HTMLInputElement>(this, `input[name=${edits}]`).value = text;
    }
  }
}

/** A slider's position counts its stops, each with a value and a label made by Python. */
function stop(slider: HTMLInputElement, list: "values" | "labels"): string {
  return JSON.parse(slider.dataset[list]!)[slider.valueAsNumber];
}

function nearestStop(slider: HTMLInputElement, value: number): number {
  const stops: string[] = JSON.parse(slider.dataset.values!);
  // A stop that the author added may be written as 1/3 or 5%, which is no number here.
  const gaps = stops.map((stop) => isNaN(Number(stop)) ? Infinity : Math.abs(Number(stop) - value));
  return gaps.indexOf(Math.min(...gaps));
}

function setting(input: HTMLInputElement): string {
  if (input.type === "range") return stop(input, "values");
  if (input.type === "checkbox") return input.checked ? "yes" : "no";
  return input.value;
}

/** Whether the reader got to a control before this script did. */
function wasMoved(input: HTMLInputElement): boolean {
  if (input.type === "checkbox" || input.type === "radio") {
    return input.checked !== input.defaultChecked;
  }
  return input.value !== input.defaultValue;
}

customElements.define("grader-figure", Figure);
