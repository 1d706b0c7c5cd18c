"""A language server on standard input and output, for an editor to start."""

from functools import partial
from importlib.util import find_spec

from permlint.commands.options import add_context_options, context_of, new_parser
from permlint.errors import PermlintError
lazy from permlint.server.protocol import serve


def main(argv: list[str]) -> int:
    parser = new_parser("server", __doc__, "examples:\n  permlint server\n  permlint server --machine")
    parser.add_argument("--stdio", action="store_true", help="changes nothing; some editors add it")
    add_context_options(parser)
    arguments = parser.parse_args(argv)
    if find_spec("pygls") is None:
        raise PermlintError(
            "the server needs pygls: install permlint again with its `server` extra, "
            "as `pip install '.[server]'` does in a checkout"
        )
    serve(partial(context_of, arguments))
    return 0
