"""Gradio's stock chat interface, in front of the scripted model."""

import json
import os
from urllib.request import Request, urlopen

import gradio


def reply(message, history):
    body = json.dumps({"stream": True, "messages": [{"role": "user", "content": message}]})
    text = ""
    for line in urlopen(Request(os.environ["MODEL_URL"], body.encode())):
        if line.startswith(b"data: {"):
            text += json.loads(line[5:])["choices"][0]["delta"].get("content", "")
            yield text


gradio.ChatInterface(reply).launch()
