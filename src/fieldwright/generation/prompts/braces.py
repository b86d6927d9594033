"""Rewrite a shape that is drawn in braces, such as `{name: string, tags: string[]}`, as nested bullets."""

import re

_KEY = r"""["']?(?P<key>[^\W\d][\w -]{0,80})["']?\?? ?:"""
_START = re.compile(rf"(?:\b(?:interface|type) \w{{1,80}} (?:= )?)?\{{\s{{0,80}}{_KEY}")
_PIECE = re.compile(
    rf"""(?<!\S)(?://|\#\ )[^\n]* | (?P<open>\[\s*\{{|\{{) | (?P<close>\}}(?:\s*\]|\[\])?) | (?-x:{_KEY})
    | (?P<value>"[^"\n]{{0,400}}" | \[[^][{{\n]{{0,400}}\] | [^\s,;{{}}\[\]][^,;{{}}\[\]\n]*)(?P<list>\[\])?""",
    re.VERBOSE,
)


def without_braces(prompt: str) -> str:
    """The prompt with its first drawing rewritten, if that is closed."""
    if not (start := _START.search(prompt)):
        return prompt
    lines, opened = [prompt[: start.start()]], []
    for piece in _PIECE.finditer(prompt, start.start()):
        if piece["open"]:
            opened.append(len(lines) - 1)
        elif piece["close"]:
            lines[opened.pop()] += " list" if "]" in piece["close"] and opened else ""
            if not opened:
                return "\n".join([*lines, prompt[piece.end() :]])
        elif piece["key"]:
            lines.append(f"{'  ' * min(len(opened), 40)}- `{piece['key'].strip()}`:")
        elif piece["value"] and opened and not re.search(r"<.*>|\.\.\.", piece["value"]):
            lines[-1] += f" list of {piece['value']}" if piece["list"] else f" {piece['value']}"
    return prompt
