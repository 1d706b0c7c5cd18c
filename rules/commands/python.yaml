# Python, its package managers and tools. Installing and publishing are in ../operations.yaml.

programs:
  python|python3|py: {narrower: python3 -m pytest *}
  pip|pip3: {subcommands: 1, options: [-q|--quiet, --no-cache-dir, --disable-pip-version-check]}
  uv:
    subcommands: 1
    options: [-q|--quiet, --directory:<.>, --project:<.>]
    narrower: uv run pytest *
  uvx: {options: [--from|--with:<ruff>], narrower: uvx ruff *}
  poetry: {subcommands: 1, options: [-q|--quiet], narrower: poetry run pytest *}
  pipx|pipenv|pdm|hatch|conda|mamba|micromamba|pixi|pyenv|twine|flit|coverage|maturin|jupyter: {subcommands: 1}
  pip|pip3|twine|poetry|hatch|pdm|flit|pipx|uv|tox|nox|maturin: {ecosystem: python}

commands:
  runs-code:
    - python|python3|py|pypy|ipython <script.py>
    - python|python3|py -m ...python<some_module>
    - uvx ...python<some-package>
    - pipx run ...python<some-package>
    - uv tool run ...python<some-package>
    - uv run (--with|--extra|--group|--package|--python|--project|--directory|--env-file:<dev>) ...<./script.sh>
    - poetry|pipenv|pdm|hatch|conda|pixi run ...<./script.sh>
    - pyenv exec ...<./script.sh>
    - mamba|micromamba|coverage run <script.py>
    - poetry|pipenv|hatch|pixi shell
    - jupyter notebook|lab|execute|run|console
    - jupyter nbconvert --execute <notes.ipynb>
  runs-code-indirectly:
    - pipx install|upgrade|inject|reinstall|upgrade-all <some-package>
    - uv tool install|upgrade <some-package>
    - uv pip sync <requirements.txt>
    - pip|pip3 download|wheel <requests>
    - pipenv|pdm|conda|mamba|micromamba|pixi install|add|update|upgrade|create <requests>
    - conda|mamba|micromamba env create|update
    - poetry update
    - pip-sync
  runs-project-script:
    - tox|nox
  publishes:
    - maturin publish|upload
  harmless:
    - pytest|py.test|unittest|ruff|mypy|pyright|basedpyright|ty|pyrefly|black|isort|flake8|pylint|bandit|pyflakes
    - json.tool|py_compile|compileall|doctest|venv|virtualenv|pycodestyle|pydocstyle|autopep8|yapf|vulture|radon
    - pip-audit|pip-compile|pipdeptree|deptry|sphinx-build|codespell|djlint|semgrep|pydoc
    - python|python3|py -V
    - pip|pip3 list|show|freeze|check|index|search|inspect|debug|hash
    - pip|pip3 config list|get|debug
    - pip|pip3 cache dir|info|list|purge
    - pip|pip3|uv -V $
    - uv sync|lock|tree|venv|build|export|init|version|format
    - uv pip list|show|freeze|check|tree|compile
    - uv python|tool|cache list|dir|find|pin|clean|prune
    - uv self version
    - poetry show|check|lock|build|install|sync|export|search|about|version|init|new
    - poetry env info|list
    - poetry config --list
    - pipx list|environment
    - pipenv|pdm|hatch|pixi graph|check|lock|sync|list|info|show|build|fmt|test|requirements|tree|search
    - conda|mamba|micromamba list|info|search|activate|deactivate|doctor
    - conda|mamba|micromamba env list|export
    - pyenv versions|version|which|whence|root|prefix|local|shell
    - twine check <dist/app.whl>
    - flit|maturin build|develop
    - coverage report|html|xml|json|lcov|combine|erase
    - coverage run -m:pytest|unittest
    - jupyter nbconvert|kernelspec
    - poetry list|debug
    - poetry python|source|self|cache list|show
    - conda|mamba compare|export|notices|repoquery
    - conda|mamba config --show|--get|--show-sources
    - pip|pip3 lock

incidental:
  loses-work:
    - uv|poetry|pdm|pixi remove <requests>
  changes-machine:
    - pip|pip3|pipx|pipenv|conda|mamba|micromamba uninstall|remove|clean <requests>
    - uv pip|tool|python uninstall <requests>
    - uv python|self install|update
    - conda|mamba|micromamba|poetry env remove|use
    - pip|pip3 config set|unset <global.index-url>
    - pyenv install|uninstall|global <3.15>
    - poetry config *<virtualenvs.in-project> *<true>
    - poetry self|source|cache|python add|remove|update|clear|install
    - conda|mamba init|rename
    - conda|mamba config --add|--set|--remove|--append
