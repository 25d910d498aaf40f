"""Whether a program that understood a release's answers still understands today's."""

from typing import Any

# Fields that a stronger search, a new release or another machine may change. Only their types must stay.
FREE_IN_SEARCH = {"bestMove", "lines", "algorithm", "depth", "nodes", "timeMs", "table", "ownership", "insights"}
FREE_ELSEWHERE = {"message", "version", "threads"}
# Lists of names, to which a release may add.
EXTENSIBLE = {"games", "algorithms"}
# Reasons that do not depend on how far a search gets.
FIXED_REASONS = {"solved", "stopped", "gameOver"}
# What a release refused to do, and later ones do.
LIFTED_REFUSALS = ("chance is due", "move in turn can be reviewed")


def json_type(value: Any) -> type:
    return float if type(value) is int else type(value)


def check_types(old: Any, new: Any, path: str) -> None:
    """Compares types alone. A null, such as an unproven `outcome`, may have become a value."""
    assert old is None or json_type(old) is json_type(new), f"{path}: {old!r} became {new!r}"
    if isinstance(old, dict):
        for name, value in old.items():
            assert name in new, f"{path}.{name} is gone"
            check_types(value, new[name], f"{path}.{name}")
    elif isinstance(old, list) and old:
        for item in new:
            check_types(old[0], item, f"{path}[]")


def check_score(old: Any, new: Any, path: str) -> None:
    check_types(old, new, path)
    proven = (["outcome"] if old["outcome"] else []) + (["exact", "margin"] if old["exact"] else [])
    for name in proven:
        check(old[name], new[name], f"{path}.{name}")


def check_search(old: Any, new: Any, path: str) -> None:
    """An Analysis or a Judgement."""
    free = set(FREE_IN_SEARCH)
    if old.get("reason") not in FIXED_REASONS:
        free.add("reason")
    if not (old["score"]["exact"] and old.get("bestScore", old["score"])["exact"]):
        free |= {"loss", "verdict"}
    check_fields(old, new, free, path)
    assert len(old.get("lines", [])) == len(new.get("lines", [])), f"{path}: the number of lines has changed"
    for rank, line in enumerate(old.get("lines", [])):
        check_score(line["score"], new["lines"][rank]["score"], f"{path}.lines[{rank}].score")


def check_fields(old: Any, new: Any, free: set[str], path: str) -> None:
    for name, value in old.items():
        assert name in new, f"{path}.{name} is gone"
        found = new[name]
        if name in EXTENSIBLE:
            by_name = {item["name"] if name == "games" else item: item for item in found}
            found = [by_name.get(item["name"] if name == "games" else item) for item in value]
        (check_types if name in free else check)(value, found, f"{path}.{name}")


def check(old: Any, new: Any, path: str) -> None:
    """Raises AssertionError, naming the path, unless `new` is compatible with `old`."""
    assert json_type(old) is json_type(new), f"{path}: {old!r} became {new!r}"
    if isinstance(old, list):
        assert len(old) == len(new), f"{path}: {old!r} became {new!r}"
        for index, item in enumerate(old):
            check(item, new[index], f"{path}[{index}]")
    elif not isinstance(old, dict):
        assert old == new, f"{path}: {old!r} became {new!r}"
    elif any(words in old.get("error", {}).get("message", "") for words in LIFTED_REFUSALS):
        assert "result" in new, path
    elif "winProbability" in old:
        check_score(old, new, path)
    elif "bestMove" in old:
        check_search(old, new, path)
    else:
        check_fields(old, new, FREE_ELSEWHERE, path)


def split(messages: list[Any]) -> tuple[list[Any], dict[Any, Any]]:
    """The answers in order, and the last notification about each request and ply."""
    answers, notifications = [], {}
    for message in messages:
        if isinstance(message, dict) and "method" in message:
            params = message["params"]
            notifications[message["method"], params["id"], params.get("ply")] = params
        else:
            answers.append(message)
    return answers, notifications


def check_messages(old: list[Any], new: list[Any]) -> None:
    """Compares all that two daemons sent for the same input."""
    (old_answers, old_notifications), (new_answers, new_notifications) = split(old), split(new)
    check(old_answers, new_answers, "answers")
    for key, params in old_notifications.items():
        assert key in new_notifications, f"the notification {key} is gone"
        # A stronger search may send a newer `info` after the kept result.
        fields = {name: value for name, value in params.items() if name != "cached"}
        check_types(fields, new_notifications[key], str(key))


def check_ugi(old: list[str], new: list[str]) -> None:
    """Compares the lines of two sessions that end with their one search. Its best move must be the only good one."""

    def answers(lines: list[str]) -> list[str]:
        free = ("id name kibitzer ", "info string error: ")
        kept = [line for line in lines if not line.startswith(("info depth", "option"))]
        return [next((start for start in free if line.startswith(start)), line) for line in kept]

    def options(lines: list[str]) -> set[str]:
        return {line.split(" default ")[0] for line in lines if line.startswith("option")}

    def last_info(lines: list[str]) -> dict[str, str]:
        line = [line for line in lines if line.startswith("info depth") and " multipv 1 " in line][-1]
        words = line.replace("score cp", "cp").split(" pv ")[0].split()[1:]
        return dict(zip(words[::2], words[1::2], strict=True))

    assert answers(old) == answers(new)
    assert options(old) <= options(new)
    before, after = last_info(old), last_info(new)
    assert before.keys() <= after.keys()
    for name in ["outcome"] * ("outcome" in before) + ["cp"] * ("exact" in before):
        assert before[name] == after[name], name


def check_gtp(commands: list[str], old: list[str], new: list[str]) -> None:
    """Compares the lines of two sessions in which every search has only one good move."""
    responses = ["\n".join([*lines, ""]).split("\n\n")[:-1] for lines in (old, new)]
    for command, before, after in zip(commands, *responses, strict=True):
        if command == "list_commands":
            assert set(before.split()) <= set(after.split())
        else:
            assert before == after or (command == "version" and after.startswith("= ")), command
