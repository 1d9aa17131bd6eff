"""Writing files so that no work is lost: whole or not at all, and never over an input."""

import errno
import logging
import os
import shutil
import stat
import sys
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from itertools import count
from pathlib import Path
from uuid import uuid4

from pydantic import BaseModel

from sentinel_env.core.errors import InvalidInputError

# What the user calls a file, such as "--output", and its path if one was given.
NamedPath = tuple[str, Path | None]

_DESCRIPTORS = ("/dev/stdout", "/dev/stderr", "/dev/fd/", "/proc/self/fd/")
# A file that is mounted by itself, or lies in a read-only folder, can be written but not replaced.
_NOT_REPLACEABLE = (errno.EBUSY, errno.EACCES, errno.EPERM, errno.EROFS)

_log = logging.getLogger(__name__)


def save_report(report: BaseModel, path: Path, *, indent: int | None = 2) -> None:
    """Write `report` as JSON. With no `indent` it takes one line, which suits long curves."""
    write_file(path, report.model_dump_json(indent=indent) + "\n")


def write_file(path: Path, content: str | bytes) -> None:
    """Write a file whole and then rename it, so that a failure leaves the old one as it was.

    Missing folders are made. A symlink's target is replaced, and keeps its permissions.
    """
    data = content.encode() if isinstance(content, str) else content
    with naming(path):
        if is_stream(path):
            sys.stdout.flush()
            with path.open("ab") as stream:
                stream.write(data)
            return
        _check_writable(path)
        try:
            _replace(_real(path), data)
        except OSError as error:
            if error.errno not in _NOT_REPLACEABLE:
                raise
            path.write_bytes(data)


def _replace(target: Path, data: bytes) -> None:
    draft = target.with_name(f".{uuid4().hex}.tmp")
    try:
        with draft.open("xb") as file:
            if target.exists():
                old = target.stat()
                with suppress(OSError, AttributeError):  # only root may, and not on Windows
                    os.chown(draft, old.st_uid, old.st_gid)
                draft.chmod(stat.S_IMODE(old.st_mode))
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
        draft.replace(target)
    finally:
        draft.unlink(missing_ok=True)


@contextmanager
def naming(path: Path) -> Iterator[None]:
    """Make a failed write name the user's file, which "No space left on device" does not."""
    try:
        yield
    except OSError as error:
        raise OSError(error.errno, error.strerror, str(path)) from None


def is_stream(path: Path) -> bool:
    """Whether `path` is a pipe, a device or an open descriptor, which can only be added to."""
    if str(path).startswith(_DESCRIPTORS):
        return True
    return path.exists() and not (path.is_file() or path.is_dir())


def prepare_outputs(outputs: Iterable[NamedPath], inputs: Iterable[NamedPath] = ()) -> None:
    """Fail now, not after a long run, if files collide or one cannot be written."""
    files = [(name, path) for name, path in outputs if path and not is_stream(path)]
    refuse_collisions(files, inputs)
    for _, path in files:
        _check_writable(path)


def refuse_collisions(outputs: Iterable[NamedPath], inputs: Iterable[NamedPath]) -> None:
    """Refuse an output that is, or holds, an input or another output, however it is spelled."""
    read = [(name, path) for name, path in inputs if path]
    written = [(name, path) for name, path in outputs if path]
    for place, (name, path) in enumerate(written):
        for other_name, other in (*read, *written[:place], *written[place + 1 :]):
            if _real(other).is_relative_to(_real(path)) or _same_file(path, other):
                raise InvalidInputError(
                    f"{name}: writing {path} would destroy {other} ({other_name}); "
                    "name another path"
                )


def _real(path: Path) -> Path:
    return Path(os.path.realpath(path))  # unlike resolve, it leaves a loop of links to `open`


def _same_file(path: Path, other: Path) -> bool:
    return path.exists() and other.exists() and path.samefile(other)


def _check_writable(path: Path) -> None:
    target = _real(path)
    target.parent.mkdir(parents=True, exist_ok=True)
    existed = target.exists()
    target.open("a").close()
    if not existed:
        target.unlink()


@contextmanager
def new_run(folder: Path, names: Sequence[str]) -> Iterator[Path]:
    """Give a subfolder to write a run's files in, and put them in `folder` once all are there.

    An earlier run's files are kept in `earlier-N`. A run that stops early changes none of them,
    and leaves what it had written in `unfinished-N`.
    """
    prepare_outputs((name, folder / name) for name in names)
    draft = _numbered_folder(folder, "unfinished")
    try:
        yield draft
        keep_earlier(folder, names)
        for name in names:
            write_file(folder / name, (draft / name).read_bytes())
    except BaseException:
        if any(draft.iterdir()):
            _log.warning("What this run had written is in %s.", draft)
        else:
            draft.rmdir()
        raise
    shutil.rmtree(draft)


def keep_earlier(folder: Path, names: Iterable[str]) -> None:
    """Copy those of `names` that `folder` holds, files or folders, to a new `earlier-N` in it."""
    found = [name for name in names if (folder / name).is_file() or (folder / name).is_dir()]
    if not found:
        return
    kept = _numbered_folder(folder, "earlier")
    try:
        for name in found:
            copy = shutil.copytree if (folder / name).is_dir() else shutil.copy2
            copy(folder / name, kept / name)
    except BaseException:
        shutil.rmtree(kept)
        raise
    _log.warning("The earlier run's files are kept in %s.", kept)


def _numbered_folder(folder: Path, stem: str) -> Path:
    numbers = count(1)
    while True:
        path = folder / f"{stem}-{next(numbers)}"
        with suppress(FileExistsError):
            path.mkdir()
            return path
