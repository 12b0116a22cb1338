"""Compiles every kernel into ROCDESK_CACHE, and clears it of those of earlier builds."""

import os
import shutil
from pathlib import Path

from rocdesk import warmup
from rocdesk.analyses.registry import ANALYSES
from rocdesk.kernels.support import cache

if __name__ == "__main__":
    folder = Path(os.environ["ROCDESK_CACHE"])
    for analysis in ANALYSES.values():
        warmup.load(analysis)
    for stale in set(folder.iterdir()) - {cache.current_folder()}:
        shutil.rmtree(stale)
