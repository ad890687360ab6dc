"""Does the same random things to two folders, and checks that they stay alike."""

import os
import random
import shutil
import stat

NAMES = ["a", "b", "c", "é"]


def fill(top, seed):
    os.makedirs(top)
    dice = random.Random(seed)
    for _ in range(60):
        play(top, dice.choice([write, write, make_folder, make_folder, link]), dice)


def some_path(dice):
    names = dice.choices([*NAMES * 6, "."], k=dice.choice([1, 1, 2, 2, 3]))
    return "/".join(names) + dice.choice([""] * 12 + ["/"])


def write(top, one, other):
    with open(f"{top}/{one}", "w") as file:
        file.write(other)


def append(top, one, other):
    with open(f"{top}/{one}", "a") as file:
        file.write(other)


def patch(top, one, other):
    with open(f"{top}/{one}", "r+b") as file:
        file.write(b"!")


def create(top, one, other):
    open(f"{top}/{one}", "x").close()


def make_folder(top, one, other):
    os.mkdir(f"{top}/{one}")


def link(top, one, other):
    os.symlink(other, f"{top}/{one}")


def change_mode_by_descriptor(top, one, other):
    with open(f"{top}/{one}") as file:
        os.fchmod(file.fileno(), 0o600 + len(other))


def enter(top, one, other):
    os.chdir(f"{top}/{one}")
    try:
        write(".", other, one)
        return os.path.relpath(os.getcwd(), top), sorted(os.listdir())
    finally:
        os.chdir("/")


def remove_tree(top, one, other):
    if "." not in one and not one.endswith("/"):
        shutil.rmtree(f"{top}/{one}")


MOVES = [
    *(write, append, patch, create, make_folder, make_folder, link),
    *(change_mode_by_descriptor, enter, remove_tree),
    lambda top, one, other: os.unlink(f"{top}/{one}"),
    lambda top, one, other: os.rmdir(f"{top}/{one}"),
    lambda top, one, other: os.rename(f"{top}/{one}", f"{top}/{other}"),
    lambda top, one, other: os.truncate(f"{top}/{one}", 1),
    lambda top, one, other: os.chmod(f"{top}/{one}", 0o700 + len(other)),
    lambda top, one, other: os.readlink(f"{top}/{one}"),
    lambda top, one, other: sorted(os.listdir(f"{top}/{one}")),
    lambda top, one, other: os.path.relpath(os.path.realpath(f"{top}/{one}"), top),
]


def play(top, move, dice):
    """A call with two faults may report either, so only the fact of a failure counts."""
    paths = some_path(dice), some_path(dice)
    try:
        return paths, move(top, *paths)
    except OSError:
        return paths, "failed"


def snapshot(top, skipped=()):
    """The kind, mode and content of all below a folder."""
    found = {}
    for entry in os.scandir(top):
        mode = entry.stat(follow_symlinks=False).st_mode
        if entry.name in skipped:
            continue
        if stat.S_ISREG(mode):
            with open(entry, "rb") as file:
                found[entry.name] = mode, file.read(1 << 20)
        else:
            found[entry.name] = mode, os.readlink(entry) if entry.is_symlink() else snapshot(entry)
    return found


def compare(one, other, seed, moves):
    for number in range(moves):
        move = random.Random(f"move {seed} {number}").choice(MOVES)
        results = [play(top, move, random.Random(f"{seed} {number}")) for top in (one, other)]
        assert results[0] == results[1], (seed, number, MOVES.index(move))
    assert snapshot(one) == snapshot(other), seed
