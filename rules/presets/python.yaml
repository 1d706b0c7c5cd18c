# A part: the test, lint and build loop of Python runs free. Adding a package runs its code, so that prompts.
version: 1

policy:
  - id: python-loop
    message: The test, lint and build loop should not prompt.
    must-allow: ["Bash(pytest -x)", "Bash(python3 -m pytest)", "Bash(uv run pytest)", "Bash(ruff check .)"]

permissions:
  allow:
    - Bash(pytest *)
    - Bash(ruff *)
    - Bash(mypy *)
    - Bash(pyright *)
    - Bash(black *)
    - Bash(isort *)
    - Bash(flake8 *)
    - Bash(pylint *)
    - Bash(python -m pytest *)
    - Bash(python -m unittest *)
    - Bash(python -m mypy *)
    - Bash(python3 -m pytest *)
    - Bash(python3 -m unittest *)
    - Bash(python3 -m mypy *)
    - Bash(pip list *)
    - Bash(pip show *)
    - Bash(pip freeze *)
    - Bash(pip check)
    - Bash(pip --version)
    - Bash(pip3 list *)
    - Bash(pip3 show *)
    - Bash(uv run pytest *)
    - Bash(uv run ruff *)
    - Bash(uv run mypy *)
    - Bash(uv run pyright *)
    - Bash(uv run python -m pytest *)
    - Bash(uv sync *)
    - Bash(uv lock *)
    - Bash(uv tree *)
    - Bash(uv build *)
    - Bash(uv pip list *)
    - Bash(uv --version)
    - Bash(poetry run pytest *)
    - Bash(poetry run ruff *)
    - Bash(poetry run mypy *)
    - Bash(poetry show *)
    - Bash(poetry check *)
