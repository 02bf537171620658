"""Checks that misuse does not compile: harness.py FILE CC CXX [FLAG...]

Each C file of this folder compiles without a warning as C11 and as C++17. In it, a case is

    #ifdef TEXT_FOR_A_NUMBER /* refused: the payload does not fit */
        tac_queue_schedule(&queue, 1, "one");
    #endif

With that one macro defined the file must fail to compile, even with -w, and an error must contain
the words after the colon. Where compilers word it differently, write `these words | or these`.
`refused in C:` and `refused in C++:` keep a case to one language, and `refused but in C by gcc:`
excuses that one compiler. `refused briefly:` is for C, where the words must be in the first error,
and all that the compiler says must fit a screen. `refused by a pragma:` is for C, without -w.
"""

import re
import subprocess
import sys
from pathlib import Path

CASE = re.compile(
    r"^#ifdef (\w+)\s+/\* refused"
    r"(?: (briefly|by a pragma|in C|in C\+\+|but in C by gcc))?: (.+?) \*/$",
    re.MULTILINE,
)
STRICT = ["-Wall", "-Wextra", "-Wpedantic", "-Werror", "-DTAC__SHOW_MACROS"]
SCREEN = {"gcc": 24, "clang": 50}  # lines; nothing keeps clang from quoting each macro


def run(command):
    return subprocess.run(command, capture_output=True, text=True, check=False)


def complaint(result, words, screen):
    if result.returncode == 0:
        return "compiled"
    # Compilers also quote source lines, which may hold the words of a check that passed.
    errors = re.findall(r"^\S+ (?:fatal )?error: (.*)", result.stderr, re.MULTILINE)
    if screen:
        errors = errors[:1]
        if result.stderr.count("\n") > screen:
            return f"was refused in over {screen} lines:\n{result.stderr}"
    if not any(choice in error for choice in words.split(" | ") for error in errors):
        return f"was refused without '{words}':\n{result.stderr}"
    return None


def faults(path, language, command, cases):
    clean = run([*command, *STRICT, path])
    if clean.returncode:
        yield f"{language}: the file must compile with no case switched on:\n{clean.stderr}"
        return
    maker = "clang" if "clang" in run([command[0], "--version"]).stdout else "gcc"
    scopes = ["", f"in {language}"]
    if language == "C":
        scopes += ["briefly", "by a pragma"]
    if (language, maker) != ("C", "gcc"):
        scopes.append("but in C by gcc")
    for name, only, words in cases:
        if only in scopes:
            screen = SCREEN[maker] if only == "briefly" else None
            quiet = [] if only == "by a pragma" else ["-w"]
            fault = complaint(run([*command, *quiet, f"-D{name}", path]), words, screen)
            if fault:
                yield f"{language}: {name} {fault}"


def main(path, cc, cxx, *flags):
    source = Path(path).read_text()
    cases = CASE.findall(source)
    if not cases or len(cases) != source.count("/* refused"):
        return f"{path}: a case is one line, `#ifdef NAME /* refused: words */`"
    found = [
        *faults(path, "C", [cc, "-std=c11", "-fsyntax-only", *flags], cases),
        *faults(path, "C++", [cxx, "-xc++", "-std=c++17", "-fsyntax-only", *flags], cases),
    ]
    return "\n".join(found) or 0


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
