"""The temporary files of one call."""

import contextlib
import os
import sys
import tempfile
from pathlib import Path


class Scratch:
    """A folder that the engine removes if this process is killed, and that a later call removes if both are."""

    def __init__(self) -> None:
        self._held = contextlib.ExitStack()
        # The engine knows an abandoned folder by the process id in its name.
        self.folder = self._held.enter_context(tempfile.TemporaryDirectory(prefix=f"fewlabel-client-{os.getpid()}-"))
        self.descriptors: list[int] = []
        """The open files that the engine has to inherit."""

    def path(self, name: str) -> Path:
        """Give a path in the folder. On Linux a table's is a link to a file with no name, which no kill leaves behind."""
        path = Path(self.folder, name)
        # Other systems open /dev/fd/N at the position where its last reader left it, or have no such path.
        if path.suffix == ".parquet" and sys.platform == "linux":
            file = self._held.enter_context(tempfile.TemporaryFile())  # noqa: SIM115
            link = f"/proc/self/fd/{file.fileno()}"
            with contextlib.suppress(OSError):
                if os.stat(link).st_nlink == 0:
                    path.symlink_to(link)
                    self.descriptors.append(file.fileno())
        return path

    def close(self) -> None:
        """Remove them all."""
        self._held.close()
