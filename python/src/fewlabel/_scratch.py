"""The temporary files of one engine."""

import contextlib
import os
import shutil
import sys
import tempfile
from pathlib import Path

# The most tables that a job reads and writes.
TABLES = ("table.parquet", "right.parquet", "pairs.parquet", "out.parquet")


class Scratch:
    """A folder that the engine removes if this process is killed, and that a later engine removes if both are.

    On Linux a table's path is a link to a file with no name, which no kill leaves behind. Other systems open /dev/fd/N
    at the position where its last reader left it, or have no such path.
    """

    def __init__(self) -> None:
        # The engine knows an abandoned folder by the process id in its name.
        self.folder = Path(tempfile.mkdtemp(prefix=f"fewlabel-client-{os.getpid()}-"))
        self.descriptors: list[int] = []
        """The open files that the engine has to inherit."""
        for name in TABLES if sys.platform == "linux" else ():
            with tempfile.TemporaryFile() as file:
                self.descriptors.append(os.dup(file.fileno()))
            link = f"/proc/self/fd/{self.descriptors[-1]}"
            with contextlib.suppress(OSError):
                if os.stat(link).st_nlink == 0:
                    (self.folder / name).symlink_to(link)

    def clear(self) -> None:
        """Remove all that a job has left."""
        for descriptor in self.descriptors:
            os.ftruncate(descriptor, 0)
        for path in self.folder.iterdir():
            if path.is_dir():
                shutil.rmtree(path, ignore_errors=True)
            elif not path.is_symlink():
                path.unlink(missing_ok=True)

    def let_go(self) -> None:
        """Close this process's hold on the files, and leave them as they are."""
        while self.descriptors:
            os.close(self.descriptors.pop())

    def remove(self) -> None:
        """Remove them all."""
        self.let_go()
        shutil.rmtree(self.folder, ignore_errors=True)
