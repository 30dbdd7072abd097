"""Where cardkit keeps what it stores."""

import os
from pathlib import Path

from platformdirs import user_data_path

VARIABLE = "CARDKIT_DATA_DIR"


def data_folder() -> Path:
    chosen = os.environ.get(VARIABLE)
    return Path(chosen) if chosen else user_data_path("cardkit", appauthor=False)
