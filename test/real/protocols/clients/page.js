// A chat page around a maker's client. `chat(prompt, page)` runs one whole turn, and returns how the client says it ended.

export function mountChat(chat) {
  const [composer, stop, approve, outcome] = ['textarea', '#stop', '#approve', 'output'].map((selector) =>
    document.querySelector(selector),
  );
  const approval = () =>
    new Promise((resolve) => {
      approve.hidden = false;
      approve.onclick = () => {
        approve.hidden = true;
        resolve();
      };
    });

  composer.addEventListener('keydown', async (event) => {
    if (event.key !== 'Enter') return;
    event.preventDefault();
    const prompt = composer.value;
    const controller = new AbortController();
    const { signal } = controller;
    composer.value = '';
    outcome.value = '';
    stop.onclick = () => controller.abort();
    const ending = await chat(prompt, { signal, approval }).catch((error) => `error: ${error.message}`);
    outcome.value = signal.aborted ? 'aborted' : ending;
  });
}
