import type { Size } from "./layout";

// Below it, the relations' names would be smaller than 11 px.
const MIN_SCALE = 1;
const MAX_SCALE = 3;

/** Zooms and pans the drawing inside a scrolling element. */
export class Viewport {
  private svg?: SVGSVGElement;
  private scale = 1;

  constructor(private readonly canvas: HTMLElement) {
    canvas.addEventListener(
      "wheel",
      (event) => {
        if (!this.svg?.isConnected || !(event.ctrlKey || event.metaKey)) return;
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

  show(svg: SVGSVGElement, centre: Element | undefined): void {
    this.svg = svg;
    this.canvas.replaceChildren(svg);
    this.setScale(MIN_SCALE);
    // `scrollIntoView` would also scroll the frames around the page.
    const view = this.canvas.getBoundingClientRect();
    const { x, y, width, height } = centre?.getBoundingClientRect() ?? view;
    this.canvas.scrollBy(x - view.x + (width - view.width) / 2, y - view.y + (height - view.height) / 2);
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

  private setScale(scale: number): void {
    if (!this.svg) return;
    this.scale = Math.min(Math.max(scale, MIN_SCALE), MAX_SCALE);
    const { width, height } = this.svg.viewBox.baseVal;
    this.svg.setAttribute("width", `${width * this.scale}`);
    this.svg.setAttribute("height", `${height * this.scale}`);
  }
}
