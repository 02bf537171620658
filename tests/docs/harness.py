"""Checks the C code in README.md and docs/*.md.

A ```c block is a program, which is compiled and run and must succeed. One without `main` is only
compiled. A comment on the line above the fence makes it something else:

    <!-- continued -->              more of the page's program so far. If that has a `main`
                                    already, the block that brought it is replaced
    <!-- in main -->                the same, for statements: they are added to the end of a `main`
                                    that the harness writes around them
    <!-- from examples/agenda.c --> a quotation, whose lines must be in that file, in a row

An ```output block is what the C block before it prints; after a quotation from examples/, what
that example prints. In quotations and output, indentation is ignored, and a line of `...` or
`/* ... */` stands for any number of lines. Programs run in a folder that has only `build`.

    harness.py extract PAGE FOLDER           writes the programs, and prints their file names
    harness.py check PAGE FOLDER EXAMPLES    runs them, once they are built in FOLDER
"""

import re
import subprocess
import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
FENCE = re.compile(
    r"(?:^ *<!-- ([^\n]*?) -->\n\s*?)?^ *```(\w*)\n(.*?)^ *```$", re.MULTILINE | re.DOTALL
)
MAIN = re.compile(r"\bint main\(")
GAPS = ("...", "/* ... */")


@dataclass
class Block:
    line: int
    note: str
    code: str
    output: str | None = None

    @property
    def quoted(self):
        return Path(self.note.removeprefix("from ")) if self.note.startswith("from ") else None


def read_blocks(page):
    text = page.read_text()
    blocks = []
    for fence in FENCE.finditer(text):
        note, language, body = fence.groups("")
        line = text.count("\n", 0, fence.start(3)) + 1
        if language.lower() == "c":
            blocks.append(Block(line, note, body))
        elif language == "output":
            if not blocks or blocks[-1].output is not None:
                sys.exit(f"{page}:{line}: this output follows no C block")
            blocks[-1].output = body
    return blocks


def programs(page):
    """Yields each block that is not a quotation, with the whole source that it completes."""
    shared = statements = ""
    for block in read_blocks(page):
        if block.quoted:
            continue
        if block.note not in ("", "continued", "in main"):
            sys.exit(f"{page}:{block.line}: unknown note '{block.note}'")
        if not block.note:
            shared = statements = ""
        code = f'#line {block.line} "{page}"\n{block.code}'
        if block.note == "in main":
            statements += code
            yield block, f"{shared}int main(void) {{\n{statements}}}\n"
        else:
            yield block, shared + code
            shared += MAIN.split(code)[0]


def name_of(page, block):
    return f"doc_{page.stem}_{block.line}"


def extract(page, folder):
    for block, source in programs(page):
        path = folder / f"{name_of(page, block)}.c"
        whole = source if MAIN.search(source) else source + "int main(void) {}\n"
        if not path.exists() or path.read_text() != whole:
            path.write_text(whole)
        print(path.name)


def stripped(text):
    return "".join(line.strip() + "\n" for line in text.splitlines())


def pattern_of(text):
    lines = stripped(text).splitlines()
    return "".join(r"(?:.*\n)*?" if line in GAPS else re.escape(line) + r"\n" for line in lines)


def run_fault(program, expected, examples):
    with tempfile.TemporaryDirectory() as empty:
        Path(empty, "build").symlink_to(examples.parent)
        result = subprocess.run([program], cwd=empty, capture_output=True, text=True, check=False)
    if result.returncode:
        return f"exited with {result.returncode}:\n{result.stdout}{result.stderr}"
    if expected is not None and not re.fullmatch(pattern_of(expected), stripped(result.stdout)):
        return f"printed\n{result.stdout}instead of\n{expected}"
    return None


def quotation_fault(block, examples):
    original = stripped((ROOT / block.quoted).read_text())
    if not re.search("^" + pattern_of(block.code), original, re.MULTILINE):
        return f"differs from {block.quoted}"
    if block.output is None:
        return None
    program = examples / block.quoted.relative_to("examples").with_suffix("")
    return run_fault(program, block.output, examples)


def check(page, folder, examples):
    faults = {
        block.line: quotation_fault(block, examples)
        if block.quoted
        else run_fault(folder / name_of(page, block), block.output, examples)
        for block in read_blocks(page)
    }
    return "\n".join(f"{page}:{line}: {fault}" for line, fault in faults.items() if fault) or 0


if __name__ == "__main__":
    command = {"extract": extract, "check": check}[sys.argv[1]]
    sys.exit(command(*(Path(argument).resolve() for argument in sys.argv[2:])))
