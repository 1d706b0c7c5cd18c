"""Puts `rules/`, `schemas/` and their quick-loading forms inside the wheel's package."""

import shutil
import sys
from pathlib import Path
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface


class DataHook(BuildHookInterface):
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        if version == "editable":
            return
        sys.path.insert(0, self.root)
        from permlint import data
        from permlint.knowledge import inventory
        from permlint.sources import validate

        shutil.rmtree(data.COMPILED, ignore_errors=True)
        for source in Path(self.root).glob("rules/**/*.yaml"):
            data.load(source.relative_to(self.root).as_posix())
        inventory.family_index()
        for source in Path(self.root).glob("schemas/*.json"):
            validate.generated_path(source.relative_to(self.root).as_posix())
        for folder in ("rules", "schemas", ".compiled"):
            build_data["force_include"][str(Path(self.root, folder))] = f"permlint/{folder}"
