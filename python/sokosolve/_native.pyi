import os
from collections.abc import Sequence
from typing import TypeAlias, final

__all__ = [
    "VERSION",
    "Session",
    "command_line",
    "default_memory",
    "default_threads",
    "parse",
    "read",
    "run",
    "write",
]

VERSION: str

_Path: TypeAlias = str | os.PathLike[str]
_Entry: TypeAlias = tuple[str, str | None, str, int, list[str]]

@final
class Session:
    def __new__(cls, threads: int, memory: int, max_nodes: int | None) -> Session: ...
    def ask(self, request: str) -> str: ...
    def cancel(self) -> None: ...

def default_threads() -> int: ...
def default_memory() -> int: ...
def read(path: _Path, legend: str | None) -> list[_Entry]: ...
def parse(text: str, legend: str | None) -> list[_Entry]: ...
def write(path: _Path, levels: Sequence[tuple[str, str | None, Sequence[str]]]) -> list[str]: ...
def command_line() -> list[str]: ...
def run(arguments: Sequence[str]) -> int: ...
