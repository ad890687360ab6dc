"""Runs commands with no more rights than a user has in a container."""

import os
import shlex
import subprocess
from pathlib import Path

NOBODY = 65534
OF_NAMESPACES = ("unshare", "setns", "mount", "process_vm_readv")

CONFINED = """
    #include <errno.h>
    #include <linux/filter.h>
    #include <linux/seccomp.h>
    #include <sys/prctl.h>
    #include <sys/syscall.h>
    #define DENY(call) {BPF_JMP | BPF_JEQ, 0, 1, call}, {BPF_RET, 0, 0, SECCOMP_RET_ERRNO | EPERM}
    int main(int argc, char **argv) {
        struct sock_filter code[] = {{BPF_LD | BPF_W | BPF_ABS}, DENIED,
                                     {BPF_RET, 0, 0, SECCOMP_RET_ALLOW}};
        struct sock_fprog filter = {sizeof code / sizeof *code, code};
        if (prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) || prctl(PR_SET_SECCOMP, 2, &filter))
            return 125;
        return execvp(argv[1], argv + 1);
    }
"""


def confined(project, *calls):
    """A program that runs its arguments without these system calls."""
    denied = ",".join(f"DENY(SYS_{call})" for call in calls)
    return project.compile("../confined", CONFINED, f"-DDENIED={denied}", link="")


def as_plain_user(project, *needed):
    """The words that run a command as someone who is not root and may not make namespaces.

    Root hands over the folder around the project. The `needed` folders may lie in its home, so
    they are mounted again, for this command only, below folders that anyone may pass.
    """
    wrapper = confined(project, *OF_NAMESPACES)
    if os.getuid() != 0:
        return [wrapper]
    subprocess.run(["chown", "-R", f"{NOBODY}:{NOBODY}", project.root.parent], check=True)
    closed, opens, binds = set(), [], []
    for number, path in enumerate([project.root.parent, *map(Path, needed)], 10):
        if above := [one for one in path.parents if not one.stat().st_mode & 1]:
            closed.add(above[-1])
            word = shlex.quote(str(path))
            opens.append(f"exec {number}<{word}")
            binds.append(f"mkdir -p {word}; mount -c --rbind /proc/$$/fd/{number} {word}")
    covers = [f"mount -t tmpfs none {shlex.quote(str(one))}" for one in closed]
    become = f'cd "$PWD"; exec setpriv --reuid {NOBODY} --regid {NOBODY} --clear-groups "$@"'
    script = "\n".join(["umask 022", *opens, *covers, *binds, become])
    return ["unshare", "--mount", "bash", "-ec", script, "-", wrapper]
