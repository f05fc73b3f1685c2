"""Take from this process, for good, all that a submission has no need of.

On Linux, Landlock limits the files and seccomp the system calls. On macOS, Seatbelt does both.
"""

import ctypes
import enum
import errno
import functools
import json
import mmap
import os
import site
import sys
import sysconfig
from pathlib import Path
from typing import Any

from ... import shipped

# No socket, no new process, no signal to another, and nothing that Landlock leaves open, such as
# chmod, utime, truncate or the calls for extended attributes.
SYSTEM_CALLS = """
    read write readv writev pread64 pwrite64 lseek close close_range dup dup2 dup3 pipe pipe2
    open openat stat lstat fstat newfstatat statx fstatfs access faccessat faccessat2 readlink
    readlinkat getdents getdents64 getcwd chdir fchdir mkdir mkdirat rmdir unlink unlinkat rename
    renameat renameat2 ftruncate fsync fdatasync sendfile umask fadvise64
    brk mmap munmap mremap mprotect madvise membarrier mbind
    futex set_robust_list set_tid_address rseq sched_yield sched_getaffinity getcpu arch_prctl
    rt_sigaction rt_sigprocmask rt_sigreturn sigaltstack restart_syscall setitimer getitimer alarm
    poll ppoll select pselect6 epoll_create1 epoll_ctl epoll_wait epoll_pwait
    clock_gettime clock_getres clock_nanosleep nanosleep gettimeofday time times getrusage pause
    getpid getppid gettid getuid geteuid getgid getegid uname sysinfo getrandom getrlimit
    exit exit_group
""".split()  # noqa: SIM905
CLONE_THREAD = 0x10000
F_DUPFD, F_GETFD, F_SETFD, F_GETFL, F_DUPFD_CLOEXEC = 0, 1, 2, 3, 1030
TCGETS, FIONCLEX, FIOCLEX = 0x5401, 0x5450, 0x5451
MAX_FILE = 20_000_000
MAX_SCRATCH = 200_000_000
LEAST_SIZE = 100_000  # what a file or folder counts for, so that there can be only 2,000
OTHER_USER = 64_123  # who owns nothing


class Walls(enum.Flag):
    FILES = enum.auto()
    CALLS = enum.auto()
    # Run as another user, which takes root. What anyone may read stays readable, so this stands
    # in for FILES only in a container that holds one submission.
    USER = enum.auto()


FULL, NO_WALLS = Walls.FILES | Walls.CALLS, Walls(0)


@functools.cache
def readable() -> list[Path]:
    """Python, its libraries and the course's code and data, but not the rest of a checkout."""
    python = [sysconfig.get_path(name) for name in ("stdlib", "platstdlib", "purelib", "platlib")]
    python += [*site.getsitepackages(), site.getusersitepackages(), f"{sys.base_prefix}/lib"]
    system = ["/usr/lib", "/usr/lib64", "/lib", "/lib64", "/usr/share/zoneinfo", "/System/Library"]
    paths = [*map(Path, python + system), shipped.PACKAGE, shipped.DATA]
    return [path.resolve() for path in paths if path.is_dir()]


@functools.cache
def _system_call_filter() -> Any:
    import pyseccomp as seccomp

    rules = seccomp.SyscallFilter(seccomp.ERRNO(errno.EPERM))
    for name in SYSTEM_CALLS:
        if (
            name not in ("open", "openat")
            and seccomp.resolve_syscall(seccomp.Arch.NATIVE, name) >= 0
        ):
            rules.add_rule(seccomp.ALLOW, name)
    # Before Linux 6.2, Landlock lets a file that may only be read be emptied by opening it so.
    for name, flags in [("open", 1), ("openat", 2)]:
        for mask, value in [(0o1000, 0), (0o3, 1), (0o3, 2)]:  # no O_TRUNC, or else for writing
            rules.add_rule(seccomp.ALLOW, name, seccomp.Arg(flags, seccomp.MASKED_EQ, mask, value))
    rules.add_rule(
        seccomp.ALLOW, "clone", seccomp.Arg(0, seccomp.MASKED_EQ, CLONE_THREAD, CLONE_THREAD)
    )
    rules.add_rule(seccomp.ERRNO(errno.ENOSYS), "clone3")  # so that libc falls back on clone
    rules.add_rule(seccomp.ALLOW, "prlimit64", seccomp.Arg(2, seccomp.EQ, 0))  # to read a limit
    for command in (F_DUPFD, F_GETFD, F_SETFD, F_GETFL, F_DUPFD_CLOEXEC):
        rules.add_rule(seccomp.ALLOW, "fcntl", seccomp.Arg(1, seccomp.EQ, command))
    for command in (TCGETS, FIONCLEX, FIOCLEX):
        rules.add_rule(seccomp.ALLOW, "ioctl", seccomp.Arg(1, seccomp.EQ, command))
    return rules


def prepare() -> None:
    """Do once, before any fork, what `confine` would otherwise do for every submission."""
    readable()
    if sys.platform == "linux":
        import py_landlock  # noqa: F401

        _system_call_filter()


def limit(memory_mb: float, seconds: float) -> None:
    if sys.platform == "win32":
        return
    import resource

    limits = {
        resource.RLIMIT_CORE: 0,
        resource.RLIMIT_FSIZE: MAX_FILE,
        resource.RLIMIT_NOFILE: 128,  # a file that is deleted but open takes space unseen
        resource.RLIMIT_CPU: int(seconds) + 5,
    }
    if sys.platform == "linux":  # macOS does not enforce this one
        in_use = int(Path("/proc/self/statm").read_text().split()[0]) * mmap.PAGESIZE
        limits[resource.RLIMIT_AS] = in_use + int(memory_mb * 2**20)
    for kind, most in limits.items():
        already = resource.getrlimit(kind)[1]
        most = most if already == resource.RLIM_INFINITY else min(most, already)
        resource.setrlimit(kind, (most, most))


def overfull(scratch: Path, given: int = 0) -> bool:
    """No system limit covers a folder's total, so it is watched. It began with `given` bytes."""
    waiting, room = [str(scratch)], MAX_SCRATCH + given
    while waiting:
        try:
            with os.scandir(waiting.pop()) as entries:
                for entry in entries:
                    room -= max(entry.stat(follow_symlinks=False).st_size, LEAST_SIZE)
                    if room < 0:
                        return True
                    if entry.is_dir(follow_symlinks=False):
                        waiting.append(entry.path)
        except (FileNotFoundError, NotADirectoryError):  # removed as we looked
            continue
        except OSError:  # too deep or locked, so it could hide any amount
            return True
    return False


def seatbelt_profile(scratch: Path) -> str:
    """All else is denied: the network, name look-ups, system services, processes and programs."""

    def within(*folders: Path) -> str:
        return " ".join(f"(subpath {json.dumps(str(f), ensure_ascii=False)})" for f in folders)

    facts = ["hw.", "machdep.cpu.", "kern.os", "kern.version", "kern.hostname", "kern.usrstack"]
    allowed = [
        "file-read-metadata",
        f'file-read* file-map-executable {within(*readable())} (literal "/dev/urandom")',
        f'file-read* file-write* {within(scratch)} (literal "/dev/null")',
        "sysctl-read " + " ".join(f'(sysctl-name-prefix "{name}")' for name in facts),
        "signal (target self)",
    ]
    return "\n".join(["(version 1)", "(deny default)", *(f"(allow {rule})" for rule in allowed)])


def _become_other_user(scratch: Path) -> None:
    for folder in scratch.parents[:2]:  # the job's and the runner's own
        folder.chmod(0o711)
    for path in [scratch, *scratch.rglob("*")]:
        os.chown(path, OTHER_USER, OTHER_USER)
    os.setgroups([])
    os.setgid(OTHER_USER)
    os.setuid(OTHER_USER)


def confine(scratch: Path, walls: Walls) -> None:
    """Raises where that cannot be done. Landlock binds one thread, so call it before any other."""
    if Walls.USER in walls:
        _become_other_user(scratch)
    if sys.platform == "linux":
        if Walls.FILES in walls:
            from py_landlock import AccessFs, Landlock

            # seccomp sees to sockets and signals, and some kernels refuse Landlock's rules on them.
            rules = Landlock(strict=False).allow_all_network().allow_all_scope()
            rules.allow_read(*readable()).allow_read_write(scratch)
            rules.add_path_rule("/dev/null", access=AccessFs.READ_FILE | AccessFs.WRITE_FILE)
            rules.apply()
        if Walls.CALLS in walls:
            _system_call_filter().load()
    elif walls & FULL:
        profile, error = seatbelt_profile(scratch).encode(), ctypes.c_char_p()
        if ctypes.CDLL(None).sandbox_init(profile, ctypes.c_uint64(0), ctypes.byref(error)):
            raise OSError(f"Seatbelt says {error.value!r}")
