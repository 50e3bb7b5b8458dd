import { fittingScale, type Size } from "./layout";

// A large graph opens at a size that can be read, and scrolls. "Fit" shows all of it.
const READABLE_SCALE = 0.75;
const MIN_SCALE = 0.05;
const MAX_SCALE = 3;

/** Zooms and pans the drawing inside a scrolling element. */
export class Viewport {
  private svg?: SVGSVGElement;
  private scale = 1;

  constructor(private readonly canvas: HTMLElement) {
    canvas.addEventListener(
      "wheel",
      (event) => {
        if (!event.ctrlKey && !event.metaKey) return;
        event.preventDefault();
        this.zoom(Math.exp(-event.deltaY / 400));
      },
      { passive: false },
    );
    canvas.addEventListener("pointermove", (event) => {
      if (event.buttons === 1 && event.target === this.svg)
        canvas.scrollBy(-event.movementX, -event.movementY);
    });
  }

  get size(): Size {
    return { width: this.canvas.offsetWidth, height: this.canvas.offsetHeight };
  }

  show(svg: SVGSVGElement): void {
    this.svg = svg;
    this.canvas.replaceChildren(svg);
    this.setScale(Math.max(this.fittingScale(), READABLE_SCALE));
    const start = svg.querySelector(".node.matched") ?? svg.querySelector('[data-type="method"]');
    start?.scrollIntoView({ block: "center", inline: "center" });
  }

  fit(): void {
    this.setScale(this.fittingScale());
  }

  /** Keeps the middle of the view in place. */
  zoom(factor: number): void {
    const { scrollLeft, scrollTop, clientWidth, clientHeight } = this.canvas;
    const before = this.scale;
    this.setScale(before * factor);
    const ratio = this.scale / before;
    this.canvas.scrollTo(
      (scrollLeft + clientWidth / 2) * ratio - clientWidth / 2,
      (scrollTop + clientHeight / 2) * ratio - clientHeight / 2,
    );
  }

  private fittingScale(): number {
    return this.svg ? fittingScale(this.svg.viewBox.baseVal, this.size) : 1;
  }

  private setScale(scale: number): void {
    if (!this.svg) return;
    this.scale = Math.min(Math.max(scale, MIN_SCALE), MAX_SCALE);
    const { width, height } = this.svg.viewBox.baseVal;
    this.svg.setAttribute("width", `${Math.floor(width * this.scale)}`);
    this.svg.setAttribute("height", `${Math.floor(height * this.scale)}`);
  }
}
