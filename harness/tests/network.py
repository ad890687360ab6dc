"""Test hosts: network namespaces of our own, each with an sshd, and one more for the runner."""

import os
import subprocess
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass

from project import CACHE, wait_until


def ip(*words):
    subprocess.run(["ip", *words], check=True)


def can_make_namespaces():
    return subprocess.run(["unshare", "--net", "--mount", "true"]).returncode == 0


@dataclass
class Network:
    centre: str
    logins: list[str]

    @property
    def inside(self):
        """The words that run a command where the hosts can be reached."""
        return ["ip", "netns", "exec", self.centre]

    def cut_off(self, index):
        ip("-n", f"{self.centre}-{index}", "link", "set", "uplink", "down")


def _add_namespace(name, stack):
    def remove():
        # All that runs in it was started by this network's sshd.
        for process in subprocess.check_output(["ip", "netns", "pids", name]).split():
            subprocess.run(["kill", "-9", process], stderr=subprocess.DEVNULL)
        ip("netns", "delete", name)

    ip("netns", "add", name)
    stack.callback(remove)
    ip("-n", name, "link", "set", "lo", "up")


def _start_sshd(name, address, folder, hidden, stack):
    options = {
        "ListenAddress": address,
        "HostKey": folder / "key",
        "AuthorizedKeysFile": folder / "key.pub",
        "PidFile": folder / f"{name}.pid",
        "StrictModes": "no",
        "SetEnv": f"IRMATRIX_CACHE={CACHE} TMPDIR={folder / name} TEST_HOST={name[-1]}",
    }
    (folder / name).mkdir()
    (folder / f"{name}.conf").write_text("".join(f"{k} {v}\n" for k, v in options.items()))
    # A host does not see the project, only what is sent to it.
    script = f"""
        mount -t tmpfs none {hidden} && mount -t tmpfs none /run && mkdir /run/sshd &&
        exec /usr/sbin/sshd -D -f {folder / name}.conf -E {folder / name}.log"""
    sshd = subprocess.Popen(["ip", "netns", "exec", name, "sh", "-c", script])
    stack.callback(sshd.wait)
    stack.callback(sshd.kill)
    wait_until(options["PidFile"].exists, 20)


@contextmanager
def hosts(count, folder, hidden):
    centre = f"irmatrix{os.getpid()}"
    folder.mkdir()
    subprocess.run(
        ["ssh-keygen", "-q", "-t", "ed25519", "-N", "", "-f", folder / "key"], check=True
    )
    (folder / "config").write_text(
        f"IdentityFile {folder}/key\nStrictHostKeyChecking no\nUserKnownHostsFile /dev/null\n"
        "LogLevel error\nServerAliveInterval 1\n"
    )
    logins = []
    with ExitStack() as stack:
        _add_namespace(centre, stack)
        for index in range(count):
            name, near, far = f"{centre}-{index}", f"10.213.{index}.1", f"10.213.{index}.2"
            _add_namespace(name, stack)
            ip(
                "-n",
                centre,
                "link",
                "add",
                f"to{index}",
                "type",
                "veth",
                "peer",
                "uplink",
                "netns",
                name,
            )
            for namespace, device, address in ((centre, f"to{index}", near), (name, "uplink", far)):
                ip("-n", namespace, "address", "add", f"{address}/24", "dev", device)
                ip("-n", namespace, "link", "set", device, "up")
            _start_sshd(name, far, folder, hidden, stack)
            logins.append(f"ssh -F {folder}/config {far}")
        yield Network(centre, logins)
