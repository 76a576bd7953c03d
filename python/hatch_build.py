"""Puts the purport binary in the wheel.

`make dist` gives it in PURPORT_WHEEL_BINARY, with its PURPORT_WHEEL_PLATFORM, as Go names
that, and PURPORT_WHEEL_VERSION. Otherwise Go builds it for this machine.
"""

import os
import re
import shutil
import subprocess
import tempfile
from pathlib import Path
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface
from hatchling.metadata.plugin.interface import MetadataHookInterface
from packaging.tags import platform_tags
from packaging.version import InvalidVersion, Version

# A release's binary is static, so it suits any C library. Go 1.26 needs macOS 12.
PLATFORM_TAGS = {
    "linux/amd64": "manylinux_2_17_x86_64.musllinux_1_1_x86_64",
    "linux/arm64": "manylinux_2_17_aarch64.musllinux_1_1_aarch64",
    "darwin/amd64": "macosx_12_0_x86_64",
    "darwin/arm64": "macosx_12_0_arm64",
    "windows/amd64": "win_amd64",
    "windows/arm64": "win_arm64",
}


class VersionHook(MetadataHookInterface):
    def update(self, metadata: dict[str, Any]) -> None:
        release = os.environ.get("PURPORT_WHEEL_VERSION", "devel")
        metadata["version"] = "0+" + ".".join(re.findall("[a-zA-Z0-9]+", release))
        if "." in release:  # a commit's hash may look like a version
            try:
                metadata["version"] = str(Version(re.sub(r"-(\d+-g.*|dirty)$", r"+\1", release)))
            except InvalidVersion:
                pass


class BinaryHook(BuildHookInterface):  # type: ignore[type-arg]
    scratch: str | None = None

    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        if given := os.environ.get("PURPORT_WHEEL_BINARY"):
            binary, platform = Path(given), os.environ.get("PURPORT_WHEEL_PLATFORM", "")
            if platform not in PLATFORM_TAGS:
                raise ValueError(f"no wheel is made for {platform!r}; use one of {', '.join(PLATFORM_TAGS)}")
            tag = PLATFORM_TAGS[platform]
        else:
            binary, tag = self.compile(), next(iter(platform_tags()))
        build_data["shared_scripts"][str(binary)] = binary.name
        build_data["extra_metadata"][str(Path(self.root).parent / "LICENSE")] = "LICENSE"
        build_data.update(tag=f"py3-none-{tag}", pure_python=False)

    def compile(self) -> Path:
        checkout, go = Path(self.root).parent, shutil.which("go")
        if go is None or not (checkout / "go.mod").is_file():
            raise RuntimeError("building needs Go and the whole repository; or install a released wheel")
        self.scratch = tempfile.mkdtemp()
        binary = Path(self.scratch, "purport.exe" if os.name == "nt" else "purport")
        subprocess.run(
            [go, "build", "-ldflags=-s -w", "-o", binary, "./cmd/purport"], cwd=checkout, check=True
        )
        return binary

    def finalize(self, version: str, build_data: dict[str, Any], artifact_path: str) -> None:
        if self.scratch:
            shutil.rmtree(self.scratch)
