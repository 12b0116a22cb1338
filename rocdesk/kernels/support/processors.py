"""The classes of processor for which an installer carries compiled kernels."""

import platform

from llvmlite import binding  # type: ignore[import-untyped]

# LLVM's targets, and its names for all that their code may use.
_AVX2 = (
    *("cx16", "sahf", "popcnt", "crc32", "sse3", "ssse3", "sse4.1", "sse4.2"),
    *("avx", "avx2", "bmi", "bmi2", "f16c", "fma", "lzcnt", "movbe", "xsave"),
)
_AVX512 = (*_AVX2, "avx512f", "avx512bw", "avx512cd", "avx512dq", "avx512vl")
_FEATURES = {"x86-64-v4": _AVX512, "x86-64-v3": _AVX2, "generic": ("neon",)}


def runnable_targets() -> list[str]:
    """Those whose code this processor can run, the fastest first. An old one has none."""
    if platform.machine().lower() in ("arm64", "aarch64"):
        return ["generic"]
    present = binding.get_host_cpu_features()  # those that the system lets programs use
    return [target for target, needed in _FEATURES.items() if all(map(present.get, needed))]


def numba_settings(target: str) -> dict[str, str]:
    """Without a list of features, Numba would add all of this processor's to the target."""
    features = ",".join(f"+{name}" for name in _FEATURES[target])
    if target == "x86-64-v4":
        features += ",-prefer-256-bit"  # or LLVM would use half the width, and sweeps 40% more time
    return {"NUMBA_CPU_NAME": target, "NUMBA_CPU_FEATURES": features}
