"""The text of a project file or a config, parsed."""

import json
import re
from pathlib import Path
from typing import Any

from lrlab.errors import InputError

_TEXT_OR_COMMENT = re.compile(r'"(?:[^"\\\n]|\\.)*"|//[^\n]*|/\*.*?\*/', re.DOTALL)


def _parse_json(text: str) -> Any:
    def blanked(found: re.Match[str]) -> str:
        return found[0] if found[0].startswith('"') else re.sub(r"[^\n]", " ", found[0])

    try:
        return json.loads(_TEXT_OR_COMMENT.sub(blanked, text))
    except json.JSONDecodeError as error:
        raise InputError("", f"line {error.lineno}, column {error.colno}: {error.msg}") from None


def _parse_yaml(text: str) -> Any:
    try:
        import yaml
    except ImportError:
        raise InputError("", "reading YAML needs PyYAML: pip install PyYAML, or export to json") from None

    loader: Any = type("Loader", (yaml.SafeLoader,), {})
    # By itself PyYAML takes 2e-5 for text.
    exponential = re.compile(r"[-+]?[0-9]*\.?[0-9]+[eE][-+]?[0-9]+$")
    loader.add_implicit_resolver("tag:yaml.org,2002:float", exponential, list("-+.0123456789"))
    try:
        return yaml.load(text, loader)
    except yaml.YAMLError as error:
        raise InputError("", " ".join(str(error).replace('in "<unicode string>", ', "").split())) from None


def read_document(path: Path) -> Any:
    try:
        text = path.read_text(encoding="utf-8-sig")
    except UnicodeDecodeError:
        raise InputError("", "the file is not UTF-8 text") from None
    if not text.strip():
        raise InputError("", "the file is empty")
    try:
        return _parse_yaml(text) if path.suffix.lower() in (".yaml", ".yml") else _parse_json(text)
    except RecursionError:
        raise InputError("", "the file is nested too deeply") from None
