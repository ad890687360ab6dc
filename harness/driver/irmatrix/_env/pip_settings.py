"""Turns pip's settings into uv's, since uv reads neither pip's files nor its variables."""

from __future__ import annotations

import configparser
import os
import re
import sys
from collections.abc import Mapping
from pathlib import Path

from .refusal import Refusal

_SAME = {
    "index-url": ["UV_INDEX_URL"],
    "extra-index-url": ["UV_EXTRA_INDEX_URL"],
    "trusted-host": ["UV_INSECURE_HOST"],
    "client-cert": ["SSL_CLIENT_CERT"],
    "keyring-provider": ["UV_KEYRING_PROVIDER"],
    "proxy": ["HTTP_PROXY", "HTTPS_PROXY"],
}


def _files(variables: Mapping[str, str]) -> list[str]:
    """A later one wins."""
    named = variables.get("PIP_CONFIG_FILE", "")
    if named == os.devnull:
        return []
    home = variables.get("HOME") or os.path.expanduser("~")
    shared = (variables.get("XDG_CONFIG_DIRS") or "/etc/xdg").split(":")
    files = [*(f"{folder}/pip/pip.conf" for folder in shared), "/etc/pip.conf"]
    if not os.path.exists(named):
        own = variables.get("XDG_CONFIG_HOME") or f"{home}/.config"
        files += [f"{home}/.pip/pip.conf", f"{own}/pip/pip.conf"]
    prefixes = [sys.prefix, variables.get("CONDA_PREFIX"), variables.get("VIRTUAL_ENV")]
    return [*files, *(f"{prefix}/pip.conf" for prefix in prefixes if prefix), named]


class _Parser(configparser.RawConfigParser):
    def optionxform(self, optionstr: str) -> str:
        return optionstr.lower().replace("_", "-").lstrip("-")


def read(variables: Mapping[str, str]) -> dict[str, str]:
    """What `pip install` would go by."""
    parser = _Parser(strict=False)
    for file in _files(variables):
        try:
            parser.read(file, "utf-8-sig")
        except (configparser.Error, UnicodeError):  # whose text could show a password
            raise Refusal(f"{file} is no valid file of pip's settings; mend it") from None
    found = [
        item for name in ("global", "install") if name in parser for item in parser.items(name)
    ]
    found += [(name[4:], value) for name, value in variables.items() if name.startswith("PIP_")]
    settings = {parser.optionxform(name): value for name, value in found if value}
    return {name.removeprefix("default-"): " ".join(one.split()) for name, one in settings.items()}


def stated_in(texts: list[str]) -> dict[str, str]:
    """The options of requirements files that uv ignores, or ranks below its variables."""
    text = os.path.expandvars("\n".join(texts))
    indexes = re.findall(r"(?m)^\s*(?:-i|--index-url)[\s=]+(\S+)", text)
    stated = {
        "index-url": indexes[-1] if indexes else "",
        "trusted-host": " ".join(re.findall(r"(?m)^[^#\n]*--trusted-host[\s=]+(\S+)", text)),
        "pre": "1" if re.search(r"(?m)^\s*--pre\s*$", text) else "",
    }
    return {name: value for name, value in stated.items() if value}


def join(settings: Mapping[str, str], stated: Mapping[str, str]) -> dict[str, str]:
    hosts = " ".join(one["trusted-host"] for one in (settings, stated) if "trusted-host" in one)
    return {**settings, **stated, **({"trusted-host": hosts} if hosts else {})}


def _links(listed: str) -> list[str]:
    """pip passes over a folder that is missing, and uv would stop."""
    links = []
    for link in listed.split():
        path = Path(os.path.expanduser(link.removeprefix("file://")))
        if path.exists():
            links.append(path.resolve().as_uri())
        elif "://" in link and not link.startswith("file://"):
            links.append(link)
    return links


def uv_variables(settings: Mapping[str, str], variables: Mapping[str, str]) -> dict[str, str]:
    """Variables, since a command line would show an index's password. The user's own win."""
    # pip looks at all its indexes, and trusts the system's certificates.
    made = {"UV_INDEX_STRATEGY": "unsafe-best-match", "UV_SYSTEM_CERTS": "1"}
    made.update({new: settings[old] for old in _SAME if old in settings for new in _SAME[old]})
    if made.get("UV_KEYRING_PROVIDER") != "subprocess":  # the only one that uv has
        made.pop("UV_KEYRING_PROVIDER", None)
    for name in ("UV_INDEX_URL", "UV_EXTRA_INDEX_URL"):
        if name in made:
            urls = [
                one if "://" in one else Path(one).resolve().as_uri() for one in made[name].split()
            ]
            made[name] = " ".join(urls)
    if links := _links(settings.get("find-links", "")):
        made["UV_FIND_LINKS"] = ",".join(links)
    if seconds := settings.get("timeout", "").partition(".")[0]:
        made["UV_HTTP_TIMEOUT"] = seconds
    made.update(variables)
    if cert := settings.get("cert") or variables.get("REQUESTS_CA_BUNDLE"):
        made["SSL_CERT_DIR" if os.path.isdir(cert) else "SSL_CERT_FILE"] = os.path.abspath(cert)
    return made


def uv_options(settings: Mapping[str, str]) -> list[str]:
    """For the settings that uv has no variable for."""
    options = {"no-index": "--no-index", "pre": "--prerelease=allow"}
    on = ("1", "true", "yes", "on", "y", "t")
    return [option for name, option in options.items() if settings.get(name, "").lower() in on]
