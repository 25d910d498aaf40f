import pytest

from kibitzer.strands import axial_rows, cell_name, cell_to_axial, cells_to_move, move_to_cells

NEIGHBOURS = {(1, 0), (-1, 0), (0, 1), (0, -1), (-1, 1), (1, -1)}


def test_landmarks_of_the_classic_board():
    landmarks = {"f6": (0, 0), "a1": (5, -5), "a6": (5, 0), "k1": (-5, 0), "k6": (-5, 5), "f11": (0, 5)}
    assert {name: cell_to_axial(name.upper()) for name in landmarks} == landmarks


@pytest.mark.parametrize("side", range(3, 9))
def test_every_cell_converts_and_back(side):
    cells = [cell for row in axial_rows(side) for cell in row]
    assert len(set(cells)) == 3 * side * (side - 1) + 1
    assert [cell_to_axial(cell_name(cell, side), side) for cell in cells] == cells


def test_cells_off_the_board_are_refused():
    for name in "a7", "l1", "f0", "f12", "", "6f":
        with pytest.raises(ValueError, match="not a cell"):
            cell_to_axial(name)
    for cell in (6, 0), (1, 5), (-1, -5):
        with pytest.raises(ValueError, match="not on a board"):
            cell_name(cell)


def test_the_daemon_agrees_on_places_order_and_neighbours(engine):
    rows = axial_rows(4)
    cells = [cell for row in rows for cell in row]
    position = {"layout": ["2" * len(row) for row in rows]}
    for first in (-2, 1), (0, 0), (1, -2):
        for second in set(cells) - {first, (3, 0)}:
            move = cells_to_move([first, second], 4)
            state = engine.set_position("strands", position=position, moves=["a4", move])
            stones = dict(zip(cells, "".join(state.position["stones"]), strict=True))
            assert {cell for cell in cells if stones[cell] == "1"} == set(move_to_cells(move, 4)) == {first, second}
            assert state.moves[-1] == move
            assert (state.scores[1] == 2) == ((second[0] - first[0], second[1] - first[1]) in NEIGHBOURS)
