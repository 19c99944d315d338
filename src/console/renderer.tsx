import { toAscii } from './terminal/ascii.ts';
import type { Palette } from './terminal/theme.ts';
import type { App } from './app.ts';
import { Canvas } from './canvas.ts';
import { Console } from './components/Console.tsx';
import { composeScene } from './compose.ts';

export interface Appearance {
  readonly palette: Palette;
  readonly isAscii: boolean;
}

/** Draws the console's frames. A frame costs Ink several milliseconds, so an unchanged scene is not drawn again. */
export class Renderer {
  readonly #appearance: Appearance;
  readonly #canvas = new Canvas();
  #last = { scene: '', frame: '' };

  constructor(appearance: Appearance) {
    this.#appearance = appearance;
  }

  frame(app: App): string {
    app.update();
    const scene = composeScene(app);
    const described = JSON.stringify(scene);
    if (described !== this.#last.scene) {
      const frame = this.#canvas.draw(
        <Console scene={scene} palette={this.#appearance.palette} />,
        scene.columns,
      );
      this.#last = { scene: described, frame: this.#appearance.isAscii ? toAscii(frame) : frame };
    }
    return this.#last.frame;
  }

  close(): void {
    this.#canvas.close();
  }
}
