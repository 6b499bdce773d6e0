"""A two-node Ray cluster that can reach nothing but itself.

Ray probes outside addresses when it starts, so every process that uses it, drivers included, runs
in a network namespace that has loopback alone. The namespace also has process ids of its own, so
all of them end when its first process does.
"""

import os
import secrets
import shutil
import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path

import psutil

ADDRESS = "127.0.0.1:6379"
_UNSHARE = [
    "unshare",
    "--map-root-user",
    "--net",
    "--pid",
    "--fork",
    "--kill-child",
    "--mount-proc",
]
_HOLD_OPEN = """
import fcntl, socket, struct, sys
names = [name for _, name in socket.if_nameindex()]
assert names == ["lo"], f"the namespace has the interfaces {names}"
SIOCSIFFLAGS, UP_LOOPBACK_RUNNING = 0x8914, 0x49
fcntl.ioctl(socket.socket(), SIOCSIFFLAGS, struct.pack("16sH22x", b"lo", UP_LOOPBACK_RUNNING))
print("ready", flush=True)
sys.stdin.read()
"""
# A node sees an empty folder where the user's files are.
_WITHOUT = ["unshare", "--mount", "sh", "-c", 'mount -t tmpfs none "$0" && exec "$@"']
_COMPILE_THE_AGENTS = """
import ray._private.runtime_env.agent.runtime_env_agent, ray.dashboard.agent, ray.dashboard.utils
ray.dashboard.utils.get_all_modules(ray.dashboard.utils.DashboardAgentModule)
"""
_FOR_A_BUSY_MACHINE = {
    "RAY_worker_niceness": "0",
    "RAY_raylet_start_wait_time_s": "90",
    "RAY_agent_register_timeout_ms": "240000",
    "RAY_worker_register_timeout_seconds": "240",
    "RAY_TRAIN_WORKER_GROUP_START_TIMEOUT_S": "240",
}


class NoNamespace(Exception):
    pass


class Cluster:
    def __init__(self, root: Path):
        self.desk, self.signals, self._root = root / "desk", root / "signals", root
        self.desk.mkdir(), self.signals.mkdir()
        self._children, self.nodes, self._token = [], {}, secrets.token_hex(32)
        if not (shutil.which("unshare") and shutil.which("nsenter")):
            raise NoNamespace("unshare or nsenter is missing")
        pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
        self._holder = subprocess.Popen([*_UNSHARE, sys.executable, "-c", _HOLD_OPEN], **pipes)
        if self._holder.stdout.readline() != b"ready\n":
            raise NoNamespace(self._holder.communicate()[1].decode().strip().splitlines()[-1])
        self._first = psutil.Process(self._holder.pid).children()[0].pid

    def start(self):
        # A node gives its agents 15 s to start, which is short if Ray has no bytecode yet.
        self.popen(sys.executable, "-c", _COMPILE_THE_AGENTS).communicate()
        head = [
            "--head",
            "--port=6379",
            "--include-dashboard=false",
            f"--temp-dir={self._root}/ray",
        ]
        self._start_node("head", "127.0.0.1", head)
        self._start_node("second", "127.0.0.2", [f"--address={ADDRESS}"])

    def popen(self, *command, folder=None, node="driver", **streams):
        """Start a command inside the namespace, by default at the user's desk."""
        enter = ["nsenter", f"--target={self._first}", "--user", "--preserve-credentials"]
        enter += ["--net", "--pid", "--mount", "env", f"--chdir={folder or self.desk}"]
        settings = {
            **{name: value for name, value in os.environ.items() if not name.startswith("RAY_")},
            "RAY_USAGE_STATS_ENABLED": "0",
            "RAY_AUTH_MODE": "token",
            "RAY_AUTH_TOKEN": self._token,
            **_FOR_A_BUSY_MACHINE,
            "PYTHONDONTWRITEBYTECODE": "",
            "GLOO_SOCKET_IFNAME": "lo",
            "OMP_NUM_THREADS": "1",
            "HOME": str(self._root),
            "TMPDIR": str(self._root),
            "NODE": node,
            "SIGNALS": str(self.signals),
        }
        streams = streams or dict.fromkeys(("stdout", "stderr"), subprocess.PIPE)
        child = subprocess.Popen([*enter, *command], env=settings, text=True, **streams)
        self._children.append(child)
        return child

    def kill(self, node):
        """As a power cut would: the node's daemons and workers, without warning."""
        for process in psutil.Process(self.nodes[node].pid).children(recursive=True):
            with suppress(psutil.NoSuchProcess):
                process.kill()

    def close(self):
        self._holder.stdin.close()
        for child in (*self._children, self._holder):
            child.wait()

    def _start_node(self, name, ip, arguments):
        command = [sys.executable, "-m", "ray.scripts.scripts", "start", "--block", *arguments]
        command += [f"--node-ip-address={ip}", "--num-cpus=1", "--num-gpus=0"]
        command += ["--object-store-memory=80000000", "--disable-usage-stats"]
        command += ["--no-monitor", "--include-log-monitor=false"]
        log = self._root / f"{name}.log"
        with log.open("w") as out:
            where = {"folder": self._root, "node": name, "stdout": out, "stderr": out}
            self.nodes[name] = self.popen(*_WITHOUT, str(self.desk), *command, **where)
        wait_until(
            lambda: "Ray runtime started" in log.read_text(), self.nodes[name], log.read_text
        )


def wait_until(condition, process, complaint, seconds=300):
    deadline = time.monotonic() + seconds
    while not condition():
        assert process.poll() is None, complaint()
        assert time.monotonic() < deadline, "timed out"
        time.sleep(0.1)
