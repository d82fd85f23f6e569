"""The questions that every framework is asked. They are seeded, so they are the same each time."""

import random
from dataclasses import dataclass

TYPES = ("float32", "float64", "float16", "bfloat16", "complex64", "complex128")


@dataclass(frozen=True)
class Case:
    a: tuple[int, ...]
    b: tuple[int, ...]
    transpose_a: bool = False
    transpose_b: bool = False
    heads: int = 1
    type_a: str = "float32"
    type_b: str = "float32"


def random_case(pick: random.Random) -> Case:
    """Mostly shapes that multiply somewhere, with the near misses on which dialects differ."""
    depth = pick.randint(1, 4)
    batch = [pick.randint(1, 3) for _ in range(4)]
    rank = pick.choice((1, 2, 3, 3, 3, 4, 4, 5, 6))
    alike = pick.random() < 0.4

    def operand(is_a: bool) -> tuple[tuple[int, ...], bool]:
        own_rank = rank if alike else pick.choice((1, 2, 3, 3, 4, 4, 5, 6))
        summed = depth if pick.random() < 0.93 else pick.randint(1, 4)
        transposed = pick.random() < 0.3
        if own_rank == 1:
            return (summed,), transposed
        leading = batch[6 - own_rank :]
        if not alike:
            leading = [pick.choice((size, size, size, 1, 1, 2)) for size in leading]
        if pick.random() < 0.1:
            pick.shuffle(leading)
        free = pick.randint(1, 4)
        return (*leading, *((free, summed) if is_a != transposed else (summed, free))), transposed

    (a, transpose_a), (b, transpose_b) = operand(True), operand(False)
    return Case(a, b, transpose_a, transpose_b)


def shape_cases() -> list[Case]:
    chosen = [
        Case((3, 1, 6, 6), (1, 2, 6, 9)),
        Case((3, 1, 5, 2), (4, 2, 5)),
        Case((5,), (5,)),
        Case((5,), (2, 5, 4)),
        Case((3,), (4,), True, True),
        Case((1,), (4,), True, True),
        Case((3,), (1,), True),
        Case((3,), (2, 1, 4), True),
        Case((2, 3, 1), (4,), False, True),
        Case((5,), (5, 4), True),
        Case((1, 3, 5), (2, 5, 4)),
        Case((2, 3, 4, 5), (6, 5, 7)),
        Case((6, 4, 5), (2, 3, 5, 7)),
        Case((2, 3, 4, 5), (3, 2, 5, 7)),
        Case((3, 4), (1, 1, 4, 2)),
        Case((), (3,)),
        Case((3, 4), ()),
        # Empty axes.
        Case((3, 0), (0, 2)),
        Case((0, 3), (3, 2)),
        Case((2, 3), (3, 0)),
        Case((2, 3, 0), (2, 0, 2)),
        Case((0, 2, 3), (0, 3, 2)),
        Case((0, 2, 3), (1, 3, 2)),
        Case((0, 2, 3), (2, 3, 2)),
        Case((0, 2, 3), (3, 2)),
    ]
    ranks = [Case((1,) * (rank - 2) + (2, 3), (3, 2)) for rank in (6, 7, 8, 9, 10)]
    pick = random.Random(1)
    return list(dict.fromkeys(chosen + ranks + [random_case(pick) for _ in range(160)]))


def type_cases() -> list[Case]:
    return [Case((2, 2, 1), (2, 1, 2), type_a=a, type_b=b) for a in TYPES for b in TYPES]


def head_cases() -> list[Case]:
    return [
        Case((3, 24), (24, 4), heads=4),
        Case((3, 8), (2, 16), heads=4),
        Case((2, 3, 8), (2, 8, 5), heads=2),
        Case((2, 3, 8), (2, 4, 6), heads=2),
        Case((2, 3, 8), (8, 5), heads=4),
        Case((3, 8), (2, 2, 12), heads=4),
        Case((2, 3, 2, 6), (6, 6, 2), heads=3),
        Case((2, 3, 8), (2, 5, 8), False, True, 2),
        Case((2, 8, 3), (2, 8, 5), True, False, 2),
        Case((2, 3, 8), (2, 6, 4), False, True, 2),
        Case((3, 10), (10, 4), heads=4),
        Case((3, 8), (3, 4), heads=4),
        Case((3, 8), (2, 10), heads=4),
    ]
