"""One question to a language model at an OpenAI-compatible address, answered in a given shape."""

import hashlib
import json
import time
from contextlib import suppress
from typing import Any, TypeVar

from pydantic import BaseModel, ValidationError

from casegraph.graph.errors import CasegraphError, UsageError
from casegraph.graph.settings import Settings
from casegraph.graph.support.new_files import new_file

_LARGEST_REPLY = 2**20

_Shape = TypeVar("_Shape", bound=BaseModel)


class ModelError(CasegraphError):
    """The model gave no answer that can be used."""


def ask(settings: Settings, instructions: str, text: str, shape: type[_Shape], schema: dict[str, Any]) -> _Shape:
    """The same question is put to a model only once: its answer is kept in the cache, under the question's hash."""
    if not settings.model_name:
        raise UsageError("Environment variable CASEGRAPH_MODEL: name the model to use at CASEGRAPH_MODEL_URL")
    request = {
        "model": settings.model_name,
        "temperature": 0,
        "messages": [{"role": "system", "content": instructions}, {"role": "user", "content": text}],
        "response_format": {"type": "json_schema", "json_schema": {"name": "facts", "strict": True, "schema": schema}},
    }
    kept = settings.cache / "model" / hashlib.sha256(json.dumps([settings.model_url, request]).encode()).hexdigest()
    with suppress(OSError, ValidationError):
        return shape.model_validate_json(kept.read_bytes())
    try:
        answer = shape.model_validate_json(json.loads(_posted(settings, request))["choices"][0]["message"]["content"])
    except (ValueError, LookupError, TypeError, RecursionError):
        raise ModelError("its answer was not in the form asked for") from None
    with suppress(OSError, CasegraphError):  # Without a cache it is only slower.
        kept.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        with new_file(kept, overwrite=True) as file:
            file.write(answer.model_dump_json().encode())
    return answer


def _posted(settings: Settings, request: dict[str, Any]) -> bytes:
    import requests
    import urllib3

    headers = {"Authorization": f"Bearer {settings.model_key.get_secret_value()}"} if settings.model_key else {}
    url, seconds = f"{settings.model_url}/chat/completions", settings.model_seconds
    deadline, body = time.monotonic() + seconds, b""
    try:
        # A redirect would take the document to an address that nobody named.
        with requests.post(
            url, json=request, headers=headers, timeout=seconds, allow_redirects=False, stream=True
        ) as reply:
            if reply.status_code != 200:
                raise ModelError(f"its server answered with status {reply.status_code}")
            while piece := reply.raw.read1(2**16, decode_content=True):
                if len(body := body + piece) > _LARGEST_REPLY:
                    raise ModelError("its answer was too long")
                if time.monotonic() > deadline:
                    raise TimeoutError
    except (TimeoutError, requests.Timeout, urllib3.exceptions.ReadTimeoutError):
        raise ModelError(f"it did not answer in {seconds:g} seconds") from None
    except (requests.RequestException, urllib3.exceptions.HTTPError):
        raise ModelError("its server cannot be reached") from None
    return body
