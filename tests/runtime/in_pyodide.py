"""Runs in Pyodide on the shipped archives: answers `job.json` as the page's workers would."""

# ruff: noqa: PTH123 - the small interpreter has no pathlib.

import json
import sys


def check_cases(cases):
    from grader import check

    verdicts = [check(case.pop("answer"), case.pop("key"), **case) for case in cases]
    return [[each.status, each.code, str(each.credit), each.reading] for each in verdicts]


def run_pages(pages):
    """Each page has variables of its own. The interpreter is shared, which saves minutes."""
    from grader.runtime.workers.student import open_session

    def download(name):
        with open(f"{name}.bin", "rb") as archive:
            return archive.read()

    replies = {}
    for name, requests in pages.items():
        handle = open_session(lambda *_: None, download)
        replies[name] = [json.loads(handle(json.dumps(each)))["result"] for each in requests]
    return replies


def lacking(modules):
    """What each module that cannot be imported asks for."""
    missing = {}
    for name in modules:
        try:
            __import__(name)
        except ImportError as error:
            missing[name] = error.name
    return missing


def main(job):
    sys.path += [f"{name}.zip" for name in job["added"]]
    from grader.runtime.workers import checker

    return {
        "replies": [json.loads(checker.handle(json.dumps(each))) for each in job["requests"]],
        "missing": lacking(job["modules"]),
        "verdicts": check_cases(job["cases"]),
        "pages": run_pages(job["pages"]) if job["pages"] else {},
    }


if sys.platform == "emscripten":
    with open("job.json", "rb") as job, open("output", "wb") as output:
        output.write(json.dumps(main(json.load(job))).encode())
