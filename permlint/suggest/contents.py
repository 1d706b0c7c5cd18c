"""Takes the contents of files out of a command, and leaves a command that still parses."""

import re

from permlint.knowledge.secrets import MASK

_OMITTED = MASK * 3
_TOKEN = r"""(?sx)
    (?P<end> \|\| | && | \|&? | [;\n()] | &(?!>) )
  | (?P<redirect> (?:\d|&)? (?: <<< | <<-? | >>? [|&]? | <&? ) )
  | (?P<word> (?: \\.? | \$'(?:[^'\\]++|\\.)*+'? | '[^']*+'? | "(?:[^"\\]++|\\.)*+"? | [^\s|&;()<>] )++ )
"""
_WRITES = (
    r">++\|?+[ \t]*+(?!&[\d-]|/dev/(?:null|std|tty))"
    r"|(?i:\b(?:tee|sponge|dd|out-file|set-content|add-content)\b)"
)
_PRINTS = r"(?i)(?:\S*/)?(?:echo|printf|write-output)|-value"  # the words that follow are text
_SCRIPT_WRITES = r"(?i)\.write\w*\(|(?:write|append)File|file_put_contents"


def without_contents(command: str) -> str:
    command = _without_heredocs(command)
    bare = re.sub(
        _TOKEN, lambda token: "_" if re.search(r"[>\s]", token["word"] or "") else token[0], command
    )
    return _without_printed_text(command, writes=bool(re.search(_WRITES, bare)))


def _without_heredocs(command: str) -> str:
    """The delimiters stay."""
    if "<<" not in command:
        return command
    kept: list[str] = []
    awaited: list[str] = []  # the delimiters to come, the next one last
    for line in command.split("\n"):
        if not awaited:
            openers = re.findall(r"""(?<!<)<<-?[ \t]*("[^"]*"|'[^']*'|[^\s<>|&;()]+)""", line)
            awaited = [re.sub(r"""["'\\]""", "", word) for word in reversed(openers)]
            kept.append(line)
        elif line.lstrip("\t") == awaited[-1]:
            kept.append(awaited.pop())
    return "\n".join(kept)


def _without_printed_text(command: str, writes: bool) -> str:
    """If a line `writes` a file, whatever it prints may end up there, by a pipe, a group or a loop."""
    pieces: list[str] = []
    done = 0
    is_printing, previous = False, ""
    for token in re.finditer(_TOKEN, command):
        word = token["word"]
        if token["end"]:
            is_printing = False
        elif word and (not previous or previous == "<<<"):
            if (writes and (is_printing or previous)) or _holds_content(word):
                pieces += command[done : token.start()], _OMITTED
                done = token.end()
            is_printing = is_printing or bool(re.fullmatch(_PRINTS, word))
        previous = token["redirect"] or ""
    return "".join(pieces) + command[done:]


def _holds_content(word: str) -> bool:
    """Whether a word is a script that writes a file, as after `python -c` or `sh -c`."""
    if re.search(_SCRIPT_WRITES, word):
        return True
    return bool(re.search(r"\b(?:echo|printf)\s", word) and re.search(_WRITES, word))
