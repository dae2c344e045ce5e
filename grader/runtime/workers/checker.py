"""The checker's one entry point.

It starts from a snapshot that holds only what a plain number needs. When a request needs more, the
reply names the missing module, and the page adds its archive and asks again.
"""

import json
from pkgutil import resolve_name

from grader.messages import UserError

# Each kind of request, and the function that takes its fields and `lang`, and returns plain data.
# A function's module is imported on first use, so a new kind costs the others nothing.
REQUESTS = {
    "grade": "grader.runtime.workers.exercises:grade",
    "preview": "grader.runtime.workers.exercises:read",
    "rehearse": "grader.runtime.workers.exercises:rehearse",
    "deal": "grader.runtime.workers.exercises:deal",
    "draw": "grader.runtime.workers.figures:draw",
    "press": "grader.figures.live:press",
    "solve": "grader.events.page.result:solve",
}


def handle(request: str) -> str:
    """Answer `{"op", "lang", ...}` with a `result`, a worded `error`, or the `missing` module."""
    arguments = json.loads(request)
    try:
        reply = {"result": resolve_name(REQUESTS[arguments.pop("op")])(**arguments)}
    except UserError as error:
        reply = {"error": error.worded(arguments["lang"])}
    except ImportError as error:
        reply = {"missing": error.name or ""}
    except OSError:  # The only files that it reads are its catalogues.
        reply = {"missing": "grader.messages"}
    return json.dumps(reply)
