import type { Page } from '@playwright/test';
import type { Turnwatch } from '../../browser/support/turnwatch';
import type { ModelCall, ScriptedModel } from './model';

/** One tab of a real chat UI. The user comes to it for each act and leaves again, so that alerts are due. */
export abstract class ChatTab {
  readonly #turnwatch: Turnwatch;
  readonly #model: ScriptedModel;

  constructor(
    readonly page: Page,
    turnwatch: Turnwatch,
    model: ScriptedModel,
  ) {
    this.#turnwatch = turnwatch;
    this.#model = model;
  }

  protected abstract submit(text: string): Promise<void>;

  async visit(act: (page: Page) => Promise<unknown>): Promise<void> {
    await this.#turnwatch.show(this.page);
    await act(this.page);
    await this.#turnwatch.hide(this.page);
  }

  send(text: string): Promise<void> {
    return this.visit(() => this.submit(text));
  }

  /** Sends a prompt, and returns the call that the model gets for it. */
  async prompt(text: string): Promise<ModelCall> {
    await this.send(text);
    return this.#model.called(text);
  }

  click(name: string): Promise<void> {
    return this.visit((page) => page.getByRole('button', { name, exact: true }).last().click());
  }

  /** Reloads, and waits until the page has drawn this. */
  reload(selector: string): Promise<void> {
    return this.visit((page) => page.reload().then(() => page.locator(selector).first().waitFor()));
  }
}
