"""Several rules in one string, as `allowed-tools`, `--allowedTools` and their kin take them."""

import re
from collections.abc import Iterator

# Parentheses do not nest, and one that is never closed takes the rest.
_PIECE = r"(?:\([^)]*+\)?|[^, (])++"


def split_rules(text: str) -> Iterator[tuple[int, str]]:
    """Each piece with its offset. Commas and spaces separate; a newline or a tab is only trimmed."""
    for piece in re.finditer(_PIECE, text):
        if rule := piece[0].strip():
            yield piece.end() - len(piece[0].lstrip()), rule
