"""Hands a file's permissions on to the file that is about to replace it."""

import os
import shutil
import stat
from pathlib import Path

from krafty_lib.errors import KraftyError


def copy_permissions(old: Path, new: Path) -> None:
    """Give `new` the owner, group, mode and access list of `old`.

    Only root can give a file away, so anyone else becomes its owner, and keeps its group.
    """
    before, written = old.stat(), new.stat()
    if not (_chown(new, before.st_uid, before.st_gid) or _chown(new, -1, before.st_gid)):
        mode = before.st_mode
        if (mode & stat.S_IRWXG) >> 3 != mode & stat.S_IRWXO:
            raise KraftyError(
                f"{old} is shared with group {before.st_gid}, which you aren't in, so a new "
                "version couldn't be. Join that group, or change the file's group."
            )
    # Unlike `copymode`, this takes the access list too, and with it the times, which are put back.
    shutil.copystat(old, new)
    os.utime(new, ns=(written.st_atime_ns, written.st_mtime_ns))


def _chown(path: Path, owner: int, group: int) -> bool:
    try:
        os.chown(path, owner, group)
    except PermissionError:
        return False
    return True
