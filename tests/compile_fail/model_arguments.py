"""Checks that each public function that takes a model has the macro that checks that argument."""

import re
import sys
from pathlib import Path

HEADERS = Path(__file__).resolve().parents[2] / "include" / "tactus"
TAKES_A_MODEL = re.compile(r"\b(tac_[a-z]\w*)\(const void \*(?:self|model)\b")

text = "".join(path.read_text() for path in HEADERS.glob("*.h"))
names = TAKES_A_MODEL.findall(text)
assert "tac_now" in names
unchecked = [name for name in names if f" {name}(TAC__AS_MODEL(" not in text]
sys.exit(f"These take a model without TAC__AS_MODEL: {', '.join(unchecked)}" if unchecked else 0)
