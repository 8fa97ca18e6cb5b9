(() => {
  const END = 'message_stream_complete';
  const nativeFetch = fetch;

  function lookingForEnd() {
    const decoder = new TextDecoder();
    let tail = '';
    return new TransformStream({
      transform(chunk, controller) {
        const text = tail + decoder.decode(chunk, { stream: true });
        if (text.includes(END)) document.dispatchEvent(new Event('forwarder:end'));
        tail = text.slice(1 - END.length);
        controller.enqueue(chunk);
      },
    });
  }

  globalThis.fetch = async (...args) => {
    const response = await nativeFetch(...args);
    if (!response.url.endsWith('/f/conversation')) return response;
    return new Response(response.body.pipeThrough(lookingForEnd()), response);
  };
})();
