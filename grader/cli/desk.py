"""`grader desk`: serve the grading desk to this computer's own browser."""

from contextlib import suppress
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from tempfile import TemporaryDirectory

import click

from grader.cli import say
from grader.cli.options import language_option
from grader.messages import Language, UserError, word
from grader.runtime.extra import has_sandbox_extra


class _Files(SimpleHTTPRequestHandler):
    # Windows takes the type of a script from its registry, where it is often wrong.
    extensions_map = {".js": "text/javascript", ".mjs": "text/javascript"}  # noqa: RUF012

    def log_message(self, *_: object) -> None:
        pass


@click.command("desk")
@click.option(
    "--port",
    type=click.IntRange(0, 65535),
    default=8642,
    show_default=True,
    help="The browser keeps a separate desk for each port.",
)
@click.option("--open/--no-open", "opens", default=True, help="Whether to open a browser.")
@language_option
def command(port: int, opens: bool, lang: Language) -> None:
    """Set and grade work in a browser. Students' files stay in it, and never reach this command."""
    if not has_sandbox_extra():
        raise UserError("cli.desk-needs-extra")
    from grader.site.standalone import write_desk

    with TemporaryDirectory() as folder:
        try:
            server = ThreadingHTTPServer(("127.0.0.1", port), partial(_Files, directory=folder))
        except OSError as error:
            raise UserError("cli.desk-port", port=port, cause=error.strerror) from None
        with server, suppress(KeyboardInterrupt):
            say([word("cli.desk-preparing", lang)], err=True)
            write_desk(Path(folder), lang)
            address = f"http://127.0.0.1:{server.server_port}/"
            say([word("cli.desk-serving", lang, address=address)])
            if opens:
                click.launch(address)
            server.serve_forever()
