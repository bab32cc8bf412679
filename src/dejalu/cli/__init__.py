"""The command line. Each command imports the engine only when it runs."""

import gc
import os
import sys
import traceback

from cyclopts import App, ArgumentCollection, CycloptsError, MissingArgumentError, Parameter, config

from dejalu import DejaluError, __version__
from dejalu.arrays.memory import reuse_freed_memory
from dejalu.cli import evaluate, library, shell, similarity, status, vandalism
from dejalu.cli.align import align
from dejalu.cli.check import ORDER_OF_PATHS, SETTINGS_FILE, check
from dejalu.cli.serve import serve
from dejalu.cli.style import style
from dejalu.cli.text import text


def _settings_file(app: App, commands: tuple[str, ...], arguments: ArgumentCollection) -> None:
    """Fill in the options that the command line left out. Keys may also stand under [check]."""
    if not SETTINGS_FILE.is_file():
        return
    import tomllib

    from dejalu.reading.formats.plain import decode

    try:
        settings = tomllib.loads(decode(SETTINGS_FILE.read_bytes()))
    except tomllib.TOMLDecodeError as error:
        raise DejaluError(f"{SETTINGS_FILE}: {error}") from error
    options = {
        key.replace("_", "-"): value
        for key, value in (settings.pop("check", {}) | settings).items()
    }
    if "scheduler" in options:  # the file may have come with the submissions
        raise DejaluError(
            f"{SETTINGS_FILE} cannot name a scheduler, which gets the texts and can run code on "
            "this machine; name it with --scheduler"
        )
    config.Dict(options, source=str(SETTINGS_FILE), use_commands_as_keys=False)(
        app, commands, arguments
    )


app = App(
    name="dejalu",
    help="Find the passages of a document that come from another one, and see the evidence.",
    version=__version__,
    help_format="plaintext",
    default_parameter=Parameter(negative_bool=(), negative_iterable=()),
    result_action="return_value",
    suppress_keyboard_interrupt=False,
)
app.command(check, sort_key=0, config=_settings_file)
app.command(library.app)
app.command(serve, sort_key=1.5)
app.command(text, sort_key=2)
app.command(style, sort_key=2)
app.command(align, sort_key=3)
app.command(similarity.app)
app.command(evaluate.app)
app.command(vandalism.app)


def run(arguments: list[str]) -> int:
    """Run a command and return its exit status."""
    try:
        return app(arguments, exit_on_error=False) or status.OK
    except MissingArgumentError as error:  # already shown, but not its usual cause
        if arguments[0] == "check" and error.argument and error.argument.name == "PATHS":
            print(ORDER_OF_PATHS, file=sys.stderr)
    except CycloptsError:  # already shown
        pass
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())  # or exiting complains too
    except (DejaluError, OSError, ModuleNotFoundError) as error:
        from dejalu.cli.console import show_error

        show_error(error)
    except KeyboardInterrupt:
        return status.INTERRUPTED
    except Exception:  # Python's own status for this, 1, would read as a score over the limit
        traceback.print_exc()
    return status.FAILED


def main() -> None:
    # Importing Numba makes a great many objects that live to the end. Tracing them is lost time.
    gc.set_threshold(200_000)
    # Or OpenBLAS's idle threads spin for a tenth of a second, on the cores that we need.
    os.environ.setdefault("OPENBLAS_THREAD_TIMEOUT", "20")  # as a power of two, in cycles
    reuse_freed_memory()
    shell.write_utf8()
    outcome = run(shell.expanded(sys.argv[1:]) if os.name == "nt" else sys.argv[1:])
    gc.freeze()
    sys.exit(outcome)
