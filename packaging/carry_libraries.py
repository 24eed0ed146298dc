"""Copies other people's libraries, with their licences, into an installation. `cmake --install` runs it.

usage: carry_libraries.py torch|cuda|system|gpu-check PREFIX PROGRAMS_FOLDER LIBTORCH_FOLDER QT_PLUGINS_FOLDER
"""

import re
import shutil
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

# These must match the user's graphics driver, fonts and C library, and every desktop has them.
LEFT_TO_THE_SYSTEM = re.compile(
    r"(ld-linux.*|lib(c|m|dl|rt|util|pthread|resolv|stdc\+\+|gcc_s|z|EGL|GL|GLX|OpenGL|GLdispatch"
    r"|X11|X11-xcb|xcb|fontconfig|freetype|dbus-1))\.so"
)
QT_PLUGINS = (
    "platforms/libqxcb.so",
    "platforms/libqoffscreen.so",
    "platforminputcontexts/libcomposeplatforminputcontextplugin.so",
)
# A header of each library that has no file to carry.
COMPILED_IN = [
    Path("/usr/include", name)
    for name in (
        "eigen3/Eigen/Core",
        "rapidjson/reader.h",
        "protozero/types.hpp",
        "nlohmann/json.hpp",
        "toml++/toml.h",
    )
]
FASHION_MNIST = Path("/usr/share/datasets/fashion-mnist")


def output_of(*command: str | Path) -> str:
    return subprocess.run(command, check=True, capture_output=True, text=True).stdout


def loaded_by(binaries: list[Path]) -> set[Path]:
    lines = re.findall(r"=> (/.*) \(0x", output_of("ldd", *binaries))
    return {Path(line).parent.resolve() / Path(line).name for line in lines}


def needed_directly_by(binary: Path) -> set[str]:
    return set(re.findall(r"\(NEEDED\).*\[(.*)\]", output_of("readelf", "--dynamic", binary)))


def is_the_systems(library: Path) -> bool:
    """True in /lib, /usr/lib and the like, and in their folders for one processor."""
    return re.fullmatch(r"(/usr)?/lib(64)?(/[^/]*-linux-[^/]*)?", str(library.parent)) is not None


@dataclass(frozen=True)
class Installation:
    prefix: Path
    programs: Path
    torch: Path

    def carry(self, file: Path, folder: str = "lib/lrlab") -> None:
        (self.prefix / folder).mkdir(parents=True, exist_ok=True)
        target = self.prefix / folder / file.name
        # A program that is running keeps the old file.
        target.unlink(missing_ok=True)
        shutil.copyfile(file, target)

    def carry_licence(self, file: Path, owner: str) -> None:
        self.carry(file, f"share/doc/lrlab/licenses/{owner}")

    def carry_wheel_licences(self, libraries: set[Path]) -> None:
        """Those of each wheel beside PyTorch's that one of the libraries came from."""
        names = {library.name for library in libraries}
        for record in self.torch.parent.glob("*.dist-info/RECORD"):
            files = [Path(line.split(",")[0]) for line in record.read_text().splitlines()]
            if names & {file.name for file in files}:
                for licence in record.parent.rglob("*"):
                    if licence.is_file() and licence.name.upper().startswith(("LICENSE", "NOTICE")):
                        self.carry_licence(licence, record.parent.name.split("-")[0])

    def carry_package_licences(self, files: set[Path]) -> None:
        # With its folder's name, or a 32-bit twin would match too.
        ends = (Path(*file.resolve().parts[-2:]) for file in files)
        owners = output_of("dpkg", "--search", *(f"*/{end}" for end in ends))
        for package in set(re.findall(r"^([^:, ]+)", owners, re.MULTILINE)):
            if (licence := Path("/usr/share/doc") / package / "copyright").exists():
                self.carry_licence(licence, package)

    def torch_for_the_cpu(self) -> set[Path]:
        return {one for one in loaded_by([self.programs / "lrlab-cli"]) if not is_the_systems(one)}

    def add_torch(self) -> None:
        libraries = self.torch_for_the_cpu()
        for library in libraries:
            self.carry(library)
        self.carry_wheel_licences(libraries)

    def add_cuda(self) -> None:
        main = self.torch / "lib/libtorch_cuda.so"
        if not main.exists():
            sys.exit(f"lrlab: {self.torch} is a LibTorch without CUDA; set LRLAB_TORCH to one with it")
        libraries = {main} | {one for one in loaded_by([main]) if not is_the_systems(one)}
        # These are opened by name when a kernel first needs them.
        for folder in {library.parent for library in libraries}:
            for pattern in ("libcudnn_*", "libnvrtc*", "libcaffe2_nvrtc.so"):
                libraries |= {one for one in folder.glob(pattern) if ".alt." not in one.name}
        libraries -= self.torch_for_the_cpu()
        for library in libraries:
            self.carry(library)
        self.carry_wheel_licences(libraries)

    def add_what_is_needed_by(self, binaries: list[Path]) -> None:
        """The system's libraries that another may lack, and Fashion-MNIST."""
        found = {library.name: library for library in loaded_by(binaries) if is_the_systems(library)}
        waiting = list(binaries)
        libraries: set[Path] = set()
        while waiting:
            for name in needed_directly_by(waiting.pop()):
                if name in found and not LEFT_TO_THE_SYSTEM.match(name):
                    libraries.add(found[name])
                    waiting.append(found.pop(name))
        for library in libraries:
            self.carry(library)
        data = set(FASHION_MNIST.glob("*.gz"))
        for file in data:
            self.carry(file, "share/lrlab/datasets/fashion-mnist")
        self.carry_package_licences(libraries | data | {one for one in COMPILED_IN if one.exists()})

    def add_system(self, qt_plugins: str) -> None:
        plugins = [Path(qt_plugins) / name for name in QT_PLUGINS] if qt_plugins else []
        self.add_what_is_needed_by([*self.programs.glob("lrlab*"), *plugins])
        for plugin in plugins:
            self.carry(plugin, f"lib/lrlab/plugins/{plugin.parent.name}")
        (self.prefix / "bin").mkdir(exist_ok=True)
        (self.prefix / "bin/qt.conf").write_text("[Paths]\nPrefix = ../lib/lrlab\nPlugins = plugins\n")

    def add_for_gpu_check(self) -> None:
        """With the C and C++ libraries too, for a system whose own are older."""
        cli = self.programs / "lrlab-cli"
        self.add_what_is_needed_by([cli])
        runtime = {library for library in loaded_by([cli]) if LEFT_TO_THE_SYSTEM.match(library.name)}
        for library in runtime:
            self.carry(library, "lib/runtime")
        self.carry_package_licences(runtime)
        # Beside lrlab-cli, which looks for its files from where the running program lies.
        shutil.copy(
            re.findall(r"interpreter: (.*)\]", output_of("readelf", "-l", cli))[0], self.prefix / "bin/ld.so"
        )


def main(component: str, prefix: str, programs: str, torch: str, qt_plugins: str = "") -> None:
    installation = Installation(Path(prefix), Path(programs), Path(torch).resolve())
    if component == "system":
        installation.add_system(qt_plugins)
    elif component == "gpu-check":
        installation.add_for_gpu_check()
    elif component == "cuda":
        installation.add_cuda()
    else:
        installation.add_torch()


if __name__ == "__main__":
    main(*sys.argv[1:])
