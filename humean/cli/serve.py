"""`humean serve`."""

import contextlib
import os
import threading
import webbrowser
from ipaddress import ip_address
from typing import Annotated

import typer

import humean
from humean.cli import options
from humean.cli.terminal import say

Opening = Annotated[
    str | None,
    typer.Argument(metavar="[SCENARIO]", help="A TOML file, or a name from `humean list`. Default: the gallery."),
]
Port = Annotated[int, typer.Option(min=0, max=65535, metavar="N", help="The port; 0 takes any free one.")]
Host = Annotated[str, typer.Option(metavar="ADDRESS", help="Where to listen. 0.0.0.0 lets other machines in.")]
Names = Annotated[
    list[str] | None, typer.Option("--allow-host", metavar="NAME", help="Another name that browsers may use for it.")
]
Open = Annotated[bool, typer.Option("--open/--no-open", help="Open the page in a browser.")]


@options.with_changes
def command(
    changes: options.Changes,
    scenario: Opening = None,
    port: Port = 8765,
    host: Host = "127.0.0.1",
    names: Names = None,
    workers: options.Workers = None,
    browse: Open = True,
) -> None:
    """Watch and change a scenario in the browser."""
    from humean.viz.live import admission, server

    if scenario is None and (changes.settings or changes.removals):
        raise humean.InputError("--set and --unset need a scenario to change")
    with server.listen(host, port) as listener:
        overrides = changes.prepare()
        loaded = None if scenario is None else admission.opened(scenario, overrides)
        address, port = listener.getsockname()[:2]
        name = "localhost" if ip_address(address).is_unspecified else f"[{address}]" if ":" in address else address
        url = f"http://{name}:{port}/"

        def ready() -> None:
            if not ip_address(address).is_loopback:
                say("Anybody who can reach this machine can now run models on it.", error=True)
            say(f"The laboratory is at {url} (Ctrl-C stops it)")
            if browse:
                threading.Thread(target=webbrowser.open, args=[url], daemon=True).start()

        with contextlib.suppress(KeyboardInterrupt):
            server.serve(listener, loaded, workers, [host, *(names or [])], ready)
    os._exit(0)  # a tab's thread may be compiling, which nothing else interrupts
