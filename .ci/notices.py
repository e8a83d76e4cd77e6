#!/usr/bin/env python3
"""Writes THIRD-PARTY-NOTICES.txt from the licence files of the packages that a release links.

With --check, it fails if the file is out of date.
"""

import json
import re
import subprocess
import sys
from collections import defaultdict
from pathlib import Path

import tomllib

TOP = Path(__file__).parents[1]
NOTICES = TOP / "THIRD-PARTY-NOTICES.txt"
OPENING = """\
The sokosolve program and its Python package contain the Rust packages named below, and Rust's
standard library (MIT licence, copyright The Rust Project Contributors). Where a package offers
the MIT licence among others, it is used under that one. The font's licence is font-licence.txt.
"""


def cargo(*arguments):
    command = ["cargo", *arguments, "--locked", "--all-features", "--quiet"]
    return subprocess.run(command, cwd=TOP, check=True, stdout=subprocess.PIPE, text=True).stdout


def linked_packages():
    targets = tomllib.loads((TOP / "dist-workspace.toml").read_text())["dist"]["targets"]
    options = [f"--target={target}" for target in targets]
    tree = cargo("tree", "--edges=normal,no-proc-macro", "--prefix=none", *options)
    linked = {tuple(line.split()[:2]) for line in tree.splitlines()}
    packages = json.loads(cargo("metadata", "--format-version=1"))["packages"]
    return [it for it in packages if it["source"] and (it["name"], "v" + it["version"]) in linked]


def notices(package):
    folder = Path(package["manifest_path"]).parent
    is_notice = re.compile("licen[cs]e|copying|copyright|notice", re.IGNORECASE).match
    files = sorted(path for path in folder.iterdir() if path.is_file() and is_notice(path.name))
    if any("MIT" in path.name.upper() for path in files):
        files = [path for path in files if "APACHE" not in path.name.upper()]
    texts = [path.read_text(encoding="utf-8").strip() for path in files]
    owner = ", ".join(package["authors"]) or f"the authors of {package['repository']}"
    return texts or [f"Copyright {owner}. Licence: {package['license']}, as given in this file."]


def text():
    users = defaultdict(set)
    for package in linked_packages():
        for notice in notices(package):
            users["\n".join(map(str.rstrip, notice.splitlines()))].add(package["name"])
    sections = sorted((", ".join(sorted(names)), notice) for notice, names in users.items())
    rule = "=" * 80
    return OPENING + "".join(f"\n{rule}\n{names}\n{rule}\n\n{it}\n" for names, it in sections)


if sys.argv[1:] != ["--check"]:
    NOTICES.write_text(text(), encoding="utf-8")
elif NOTICES.read_text(encoding="utf-8") != text():
    sys.exit(f"{NOTICES.name} is out of date: run .ci/notices.py")
