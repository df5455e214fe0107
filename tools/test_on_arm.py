"""Build for 64-bit ARM Linux, and run tests under qemu-user: `python -m tools.test_on_arm`."""

import shlex

from tools.cross import PROJECT, PYTHON, TESTS, Target, command_for

OLDEST_PROCESSOR = "cortex-a53"  # it has only what every 64-bit ARM processor has


class Arm(Target):
    name = "arm"
    conda_platform = python_platform = "linux-aarch64"
    wheel_platforms = ("manylinux_2_28_aarch64", "manylinux2014_aarch64")
    compiler = "aarch64-linux-gnu-gcc"
    emulator = "qemu-aarch64"
    debian_packages = "Debian's gcc-aarch64-linux-gnu and qemu-user"
    module_suffix = ".so"
    site_packages = f"lib/python{PYTHON}/site-packages"
    headers = f"include/python{PYTHON}"
    # That file calls the host's compiler, and on the host it checks NEON itself.
    tests = (*TESTS, "tests/cython_core", "--ignore=tests/cython_core/test_simd.py")

    def compiler_flags(self) -> list[str]:
        return ["-fPIC"]

    def install_commands(self) -> None:
        """Scripts that start the emulator. Python takes the first for `sys.executable`, so its children do too."""
        [python] = self.python()
        real = self.prefix / f"bin/python{PYTHON}"
        emulator = [self.emulator, "-cpu", OLDEST_PROCESSOR, "-L", "/usr/aarch64-linux-gnu"]
        commands = {"emulated-python": [*emulator, "-0", python, str(real)]}
        for name, entry in PROJECT["scripts"].items():
            module, function = entry.split(":")
            commands[name] = [python, "-Pc", f"import {module}; {module}.{function}()"]
        for name, command in commands.items():
            script = self.prefix / "bin" / name
            script.write_text(f'#!/bin/sh\nexec {shlex.join(command)} "$@"\n')
            script.chmod(0o755)

    def python(self) -> list[str]:
        return [str(self.prefix / "bin/emulated-python")]


if __name__ == "__main__":
    command_for(Arm())()
