"""Runs an SSH server and a one-node Slurm on loopback, with all their files in the given folder.

It prints one line of JSON once both answer, and ends them when its input closes.
"""

import contextlib
import getpass
import json
import os
import socket
import subprocess
import sys
import time
from pathlib import Path

USER = getpass.getuser()
NODE_CORES = 2


def free_ports(count):
    with contextlib.ExitStack() as stack:
        sockets = [stack.enter_context(socket.create_server(("127.0.0.1", 0))) for _ in range(count)]
        return [one.getsockname()[1] for one in sockets]


def wait_until(what, holds, folder):
    deadline = time.monotonic() + 60
    while not holds():
        if time.monotonic() > deadline:
            logs = "\n".join(f"{log.name}:\n{log.read_text()[-2000:]}" for log in folder.glob("*.log"))
            raise RuntimeError(f"{what} did not come up\n{logs}")
        time.sleep(0.2)


def output_of(*command):
    return subprocess.run(command, capture_output=True, text=True, stdin=subprocess.DEVNULL).stdout.strip()


def serve(stack, folder, program, *arguments):
    log = stack.enter_context((folder / f"{Path(program).name}.log").open("w"))
    server = stack.enter_context(
        subprocess.Popen([program, *arguments], stdin=subprocess.DEVNULL, stdout=log, stderr=log)
    )
    stack.callback(server.terminate)


def start_ssh(stack, folder, port):
    for key in ("host_key", "user_key"):
        subprocess.run(["ssh-keygen", "-q", "-t", "ed25519", "-N", "", "-f", folder / key], check=True)
    (folder / "sshd_config").write_text(f"""
ListenAddress 127.0.0.1:{port}
HostKey {folder}/host_key
AuthorizedKeysFile {folder}/user_key.pub
PidFile none
StrictModes no
PasswordAuthentication no
KbdInteractiveAuthentication no
""")
    (folder / "known_hosts").write_text(f"[127.0.0.1]:{port} {(folder / 'host_key.pub').read_text()}")
    if os.getuid() == 0:
        Path("/run/sshd").mkdir(exist_ok=True)
    serve(stack, folder, "/usr/sbin/sshd", "-D", "-e", "-f", folder / "sshd_config")
    options = ["-F", "none", "-i", f"{folder}/user_key", "-o", f"UserKnownHostsFile={folder}/known_hosts"]
    login = ["ssh", *options, "-o", "BatchMode=yes", "-p", str(port), "127.0.0.1"]
    wait_until("sshd", lambda: output_of(*login, "echo up") == "up", folder)
    return " ".join(options)


def start_slurm(stack, folder, controller_port, node_port):
    key = folder / "munge.key"
    key.touch(0o600)
    key.write_bytes(os.urandom(128))
    files = [f"--{name}-file={folder}/munge.{name}" for name in ("key", "pid", "seed")]
    serve(stack, folder, "/usr/sbin/munged", "--foreground", "--force", f"--socket={folder}/munge", *files)
    wait_until("munged", (folder / "munge").exists, folder)
    host = socket.gethostname().split(".")[0]
    (folder / "slurm.conf").write_text(f"""
ClusterName=lrlab
SlurmctldHost={host}(127.0.0.1)
SlurmctldPort={controller_port}
SlurmdPort={node_port}
CommunicationParameters=NoInAddrAny,NoCtldInAddrAny
AuthInfo=socket={folder}/munge
SlurmUser={USER}
SlurmdUser={USER}
StateSaveLocation={folder}/state
SlurmdSpoolDir={folder}/spool
SlurmctldPidFile={folder}/slurmctld.pid
SlurmdPidFile={folder}/slurmd.pid
ProctrackType=proctrack/linuxproc
TaskPlugin=task/none
MpiDefault=none
MailProg=/bin/true
SelectType=select/cons_tres
SelectTypeParameters=CR_CPU
SchedulerParameters=sched_interval=1
SlurmdParameters=config_overrides
NodeName={host} NodeAddr=127.0.0.1 CPUs={NODE_CORES}
PartitionName=tests Nodes=ALL Default=YES State=UP
""")
    os.environ["SLURM_CONF"] = str(folder / "slurm.conf")
    for name in ("state", "spool"):
        (folder / name).mkdir()
    serve(stack, folder, "/usr/sbin/slurmctld", "-D")
    serve(stack, folder, "/usr/sbin/slurmd", "-D")
    wait_until("Slurm", lambda: output_of("sinfo", "--noheader", "--format=%t") == "idle", folder)
    stack.callback(output_of, "scancel", "--partition=tests")


def main(folder):
    ssh_port, *slurm_ports = free_ports(3)
    with contextlib.ExitStack() as stack:
        ssh_options = start_ssh(stack, folder, ssh_port)
        start_slurm(stack, folder, *slurm_ports)
        ready = {"port": ssh_port, "options": ssh_options, "slurm_conf": os.environ["SLURM_CONF"]}
        print(json.dumps(ready), flush=True)
        sys.stdin.read()


if __name__ == "__main__":
    main(Path(sys.argv[1]).resolve())
