"""tree-sitter's Bash grammar.

Only the package's extension module is loaded: its `__init__` imports more than the rest of a lint does.
"""

from importlib.machinery import PathFinder
from importlib.util import find_spec, module_from_spec

from tree_sitter import Language

_package = find_spec("tree_sitter_bash")
_binding = _package and PathFinder.find_spec("tree_sitter_bash._binding", _package.submodule_search_locations)
assert _binding, "tree-sitter-bash is not installed"

BASH = Language(module_from_spec(_binding).language())
