import base64
import dataclasses
import json

import pytest

import kibitzer
from daemon_fixtures import ROOT
from kibitzer import Clock, Engine, Setup

SMALL_FILL = Setup("fill", {"preset": "filler"}, {"width": 5, "height": 4, "seed": 3})
SMALL_STRANDS = Setup("strands", position={"layout": "side4"}, moves=["d3"])


def test_a_game_is_played_to_its_proven_end(opener):
    with opener(Engine) as engine:
        state = engine.set_position(SMALL_FILL)
        proof = engine.analyse(depth=60, algorithm="minimax")
        assert (proof.reason, proof.score.exact) == ("solved", True)
        while not state.over:
            state = engine.play(engine.analyse(depth=60, algorithm="minimax").best_move)
        assert state.scores[0] - state.scores[1] == proof.score.margin
        assert engine.analyse().best_move is None


def test_the_daemon_describes_itself(engine):
    assert (engine.info.name, engine.info.protocol) == ("kibitzer", 1)
    assert {game.name for game in engine.info.games} == {"fill", "strands", "rectangle"}
    assert engine.is_ready() is True
    assert engine.discover()["info"]["version"] == engine.info.version


def test_options_change_one_at_a_time(engine):
    options = engine.set_options(multi_pv=2)
    assert options == dataclasses.replace(engine.info.options, multi_pv=2)
    assert len(engine.analyse(setup=SMALL_FILL, depth=2).lines) == 2


def test_moves_are_played_and_taken_back(engine):
    start = engine.set_position("strands", moves=("e6",))
    state = engine.play("F7, f5")
    assert (state.moves, state.to_move, state.groups) == (["e6", "f5,f7"], [0], [[1], [1, 1]])
    assert engine.get_position(setup=state.setup).position == state.position
    assert engine.undo() == start == engine.get_position()


def test_a_setup_is_a_dataclass_or_a_dictionary(engine):
    state = engine.set_position(SMALL_STRANDS)
    assert engine.set_position(dataclasses.asdict(SMALL_STRANDS)) == state
    assert engine.set_position(SMALL_STRANDS, moves=[]).moves == []


def test_legal_moves_come_in_pages_and_click_by_click(engine):
    engine.set_position("strands", moves=["e6"])
    page = engine.legal_moves(offset=1, limit=2)
    assert (page.total, page.moves) == (45125, engine.legal_moves().moves[1:3])
    assert engine.perft(1).nodes == 45125
    half = engine.legal_moves(partial="f5")
    assert not half.complete
    assert "f7" in half.choices


def test_search_params_reach_the_daemon(engine):
    engine.set_position(SMALL_STRANDS)
    analysis = engine.analyse(nodes=500, algorithm="mcts", search_moves=["d4"], ownership=True, seed=1)
    assert (analysis.best_move, analysis.algorithm, analysis.reason) == ("d4", "mcts", "nodes")
    assert [len(row) for row in analysis.ownership] == [4, 5, 6, 7, 6, 5, 4]
    assert engine.get_best_move() == analysis
    assert engine.analyse(clock=Clock(remaining_ms=200, increment_ms=10)).reason == "time"


def test_a_time_may_be_a_fraction(engine):
    assert engine.set_options(move_overhead_ms=10 / 3).move_overhead_ms == 3
    assert engine.analyse(setup=SMALL_STRANDS, time_ms=100 / 3).best_move
    assert engine.analyse(setup=SMALL_STRANDS, clock=Clock(remaining_ms=1000 / 3, increment_ms=0.5)).best_move


def test_low_skill_does_not_always_play_the_best_move(engine):
    def moves(skill):
        return {engine.analyse(setup=SMALL_FILL, depth=60, skill=skill, seed=seed).best_move for seed in range(30)}

    assert moves(0) - moves(20)


def test_a_kept_result_is_cached_until_the_table_is_cleared(engine):
    engine.set_position(SMALL_FILL)
    assert [engine.analyse(depth=60).cached for _ in range(2)] == [False, True]
    engine.clear_table()
    assert not engine.analyse(depth=60).cached


def test_rectangle_has_typed_insights(engine):
    setup = Setup("rectangle", {"size": 12, "robots": 1}, moves=["2,2/5,2", *["S/S"] * 6])
    analysis = engine.analyse(setup=setup, player=0, nodes=200)
    assert analysis.insights.chasers[0].by == kibitzer.RivalRobot(player=1, robot=0)
    calm = engine.analyse(setup=dataclasses.replace(setup, moves=["1,1/10,10"]), player=1, nodes=200)
    assert calm.player == 1
    assert calm.insights.plans[0].steps_left > 0
    assert engine.legal_moves(setup=setup, player=1).total is None


def test_a_review_reports_each_verdict_as_it_is_reached(opener):
    with opener(Engine) as engine:
        engine.set_position(SMALL_FILL)
        played = [engine.play(engine.legal_moves().moves[0]).moves[-1] for _ in range(4)]
        with engine.reviewing(depth=60) as reviewing:
            progress = list(reviewing)
        review = reviewing.result()
        assert [entry.move for entry in review.moves] == played
        assert [(entry.ply, entry.total) for entry in progress] == [(entry.ply, 4) for entry in reversed(review.moves)]
        assert [entry.loss for entry in engine.review(depth=60).moves] == [entry.loss for entry in review.moves]


def test_an_import_asks_until_it_can_read(engine):
    with pytest.raises(kibitzer.Ambiguous, match="rules") as question:
        engine.import_("012\n234")
    hints = dict(question.value.choices)["Filler"]
    (setup,) = engine.import_("012\n234", **hints).setups
    assert (setup.rules["preset"], setup.position["colors"]) == ("filler", ["012", "234"])
    assert engine.set_position(setup).position["colors"] == ["012", "234"]


def test_an_imported_game_keeps_its_record(engine):
    record = {"players": ["Ann", "Bo"], "winners": [1], "ending": "resignation"}
    (setup,) = engine.import_(json.dumps({**dataclasses.asdict(SMALL_STRANDS), "record": record})).setups
    assert setup.record == record
    assert engine.get_position(setup=setup).moves == engine.set_position(setup).moves == ["d3"]


def test_an_image_is_bytes_or_base64(engine):
    picture = (ROOT / "docs/web-board.png").read_bytes()
    complaints = []
    for image in base64.b64encode(picture).decode(), picture, memoryview(picture), picture[:100]:
        with pytest.raises(kibitzer.RpcError) as refusal:
            engine.import_(image=image)
        complaints.append(refusal.value.message)
    assert complaints[0] == complaints[1] == complaints[2] != complaints[3]


def test_without_info_the_answer_is_the_only_update(engine):
    assert engine.set_options(info=False, info_interval_ms=0).info is False
    assert [update.reason for update in engine.analysis(setup=SMALL_STRANDS, time_ms=100)] == ["time"]
    with engine.analysis(setup=SMALL_STRANDS, info=True) as search:
        assert next(iter(search)).reason is None


def test_each_error_has_its_type_and_leaves_the_session_usable(engine):
    with pytest.raises(kibitzer.NoPosition):
        engine.analyse()
    with pytest.raises(kibitzer.IllegalMove) as illegal:
        engine.set_position("strands", moves=["e6", "e6"])
    assert (illegal.value.index, illegal.value.move, illegal.value.code) == (1, "e6", 1002)
    with pytest.raises(kibitzer.InvalidPosition) as invalid:
        engine.set_position("fill", position={"colors": ["01", "1"]})
    assert invalid.value.field == "position.colors"
    with pytest.raises(kibitzer.InvalidParams, match="timeMs") as unknown:
        engine.analyse(setup=SMALL_FILL, time=5)
    assert unknown.value.field == "time"
    with pytest.raises(kibitzer.MethodNotFound):
        engine.call("ponder")
    with pytest.raises(kibitzer.LimitExceeded):
        engine.play("a" * (9 << 20))
    assert engine.is_ready()


def test_what_json_cannot_hold_raises_and_does_not_hang(engine):
    nested = []
    for _ in range(300):
        nested = [nested]
    for value, error in [(float("nan"), ValueError), ("\ud800", ValueError), ({1}, TypeError)]:
        with pytest.raises(error):
            engine.play(value)
    with pytest.raises(kibitzer.RpcError):
        engine.play(nested)
    assert engine.is_ready()


def test_fields_of_a_later_daemon_are_kept_in_raw():
    assert kibitzer.TableUse.from_json({"hits": 1, "permille": 2, "age": 3}).raw["age"] == 3
