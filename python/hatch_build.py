"""Builds the engine from the TypeScript source in the folder above, so that the wheel needs no Node."""

import json
import shutil
import subprocess
from pathlib import Path

from hatchling.builders.hooks.plugin.interface import BuildHookInterface
from hatchling.metadata.plugin.interface import MetadataHookInterface

CLONE = Path(__file__).resolve().parent.parent


class VersionHook(MetadataHookInterface):
    """The package has the version of the engine that it carries."""

    def update(self, metadata):
        """Read the version from the clone or, in a source distribution, from the built engine."""
        built = Path(self.root, "src/fewlabel/engine/package.json")
        manifest = CLONE / "package.json" if (CLONE / "src/app/engine").is_dir() else built
        metadata["version"] = json.loads(manifest.read_text(encoding="utf-8"))["version"]


class EngineHook(BuildHookInterface):
    """A source distribution already holds the engine. A clone has to build it."""

    def initialize(self, version, build_data):
        """Run the engine's build, after installing its tools if the clone lacks them."""
        if not (CLONE / "src/app/engine").is_dir():
            return
        npm = shutil.which("npm")
        if npm is None:
            raise RuntimeError("Building fewlabel needs Node 20.19 or later, with npm. A built wheel needs neither.")
        if not (CLONE / "node_modules/tsdown").is_dir():
            install = [npm, "ci", "--include=dev", "--ignore-scripts", "--no-audit", "--no-fund"]
            subprocess.run(install, cwd=CLONE, check=True)
        subprocess.run([npm, "run", "build:engine"], cwd=CLONE, check=True)
