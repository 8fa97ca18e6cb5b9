"""Chainlit's stock chat, in front of the scripted model."""

import json
import os

import chainlit
import httpx


@chainlit.on_message
async def reply(message):
    body = {"stream": True, "messages": [{"role": "user", "content": message.content}]}
    answer = chainlit.Message(content="")
    async with httpx.AsyncClient(timeout=None) as client:
        async with client.stream("POST", os.environ["MODEL_URL"], json=body) as response:
            response.raise_for_status()
            async for line in response.aiter_lines():
                if line.startswith("data: {"):
                    await answer.stream_token(json.loads(line[5:])["choices"][0]["delta"].get("content", ""))
    await answer.send()
