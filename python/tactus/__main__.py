"""python -m tactus: plots results, describes a library, or says where the C headers are."""

import argparse
import sys
from pathlib import Path

from . import Error, describe
from ._errors import require


def _plot(file: Path, patterns: list[str], output: Path | None) -> None:
    require("pandas", "plot")
    require("matplotlib", "plot")
    from matplotlib import pyplot

    from . import _plot

    pyplot.rcParams.update(_plot.SETTINGS)
    figure = pyplot.figure()
    if left_out := _plot.draw(figure, file, patterns):
        names = ", ".join(left_out[:5]) + ", ..." * (len(left_out) > 5)
        print(f"{len(left_out)} more are left out; name those to draw: {names}", file=sys.stderr)
    if output:
        figure.savefig(output)
    elif figure.canvas.required_interactive_framework:
        pyplot.show()
    else:
        raise OSError("there is no window to draw in: name a picture with -o")


def main() -> int:
    parser = argparse.ArgumentParser(prog="python -m tactus")
    commands = parser.add_subparsers(dest="command", required=True)
    plot = commands.add_parser("plot", help="draw a trace, a series or a study")
    plot.add_argument("file", type=Path, help="from --trace, --series or --csv")
    plot.add_argument("paths", nargs="*", help="what to draw, such as 'sat.*.heater'; default: all")
    plot.add_argument("-o", "--output", type=Path, help="a .png, .svg or .pdf; default: a window")
    commands.add_parser("describe", help="list what a library has").add_argument("library")
    commands.add_parser("include", help="print the folder of the C headers, for building libraries")
    options = parser.parse_args()
    try:
        if options.command == "plot":
            _plot(options.file, options.paths, options.output)
        elif options.command == "describe":
            print(describe(options.library), end="")
        else:
            print(Path(__file__).with_name("include"))
    except (Error, OSError, ValueError, ModuleNotFoundError) as error:
        print(f"tactus: {error}", file=sys.stderr)
        return 2
    return 0


if __name__ == "__main__":
    sys.exit(main())
