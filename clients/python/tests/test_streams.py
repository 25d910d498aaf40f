import asyncio
from concurrent.futures import ThreadPoolExecutor

import pytest

import kibitzer
from kibitzer import AsyncEngine, Engine, Setup

OPEN_BOARD = Setup("strands", moves=["e6"])
AN_HOUR = 3_600_000


def test_live_analysis_runs_until_stopped_and_ends_with_the_answer(opener):
    with opener(Engine) as engine:
        engine.set_options(info_interval_ms=10)
        updates = []
        with engine.analysis(setup=OPEN_BOARD) as search:
            for update in search:
                updates.append(update)
                if len(updates) == 3:
                    search.stop()
        assert [update.reason for update in updates] == [None] * (len(updates) - 1) + ["stopped"]
        assert len(updates) > 3
        assert updates[-1] == search.latest == search.result()


def test_leaving_the_block_stops_that_search_alone(engine):
    engine.set_position(OPEN_BOARD)
    with engine.analysis(time_ms=AN_HOUR) as first:
        second = engine.analysis(nodes=100)
    assert (first.result().reason, second.result().reason) == ("stopped", "nodes")


def test_a_timeout_leaves_the_search_running(engine):
    search = engine.analysis(setup=OPEN_BOARD)
    with pytest.raises(TimeoutError):
        search.result(timeout=0.05)
    assert not search.done
    assert engine.stop() == 1
    answer = search.result()
    engine.close()
    assert search.result() is answer


def test_shutdown_answers_the_searches(engine):
    search = engine.analysis(setup=OPEN_BOARD)
    engine.shutdown()
    assert search.result().reason == "stopped"


def test_iterating_over_a_refused_search_raises(engine):
    with pytest.raises(kibitzer.NoPosition):
        list(engine.analysis())


def test_threads_share_an_engine(engine):
    def width_of(width):
        return len(engine.get_position(setup=Setup("fill", position={"width": width})).position["colors"][0])

    with ThreadPoolExecutor(8) as threads:
        assert list(threads.map(width_of, range(2, 60))) == list(range(2, 60))


def test_asyncio_calls_take_effect_in_order(opener):
    async def main():
        async with opener(AsyncEngine) as engine:
            calls = engine.set_position("strands"), engine.play("e6"), engine.analyse(nodes=100), engine.undo()
            _, _, analysis, state = await asyncio.gather(*calls)
            assert (analysis.player, state.moves) == (1, [])

    asyncio.run(main())


def test_asyncio_iterates_and_cancels(opener):
    async def main():
        async with await opener(AsyncEngine) as engine:
            await engine.set_position(OPEN_BOARD)
            async with engine.analysis() as search:
                assert (await anext(search)).reason is None
            assert [update async for update in search][-1].reason == "stopped"
            with pytest.raises(TimeoutError):
                await asyncio.wait_for(engine.analyse(time_ms=AN_HOUR), 0.05)
            # It would queue for an hour if the cancelled search were still running.
            assert (await engine.analyse(nodes=100)).reason == "nodes"

    asyncio.run(main())


@pytest.mark.parametrize("place", ["waiting for an update", "in the body", "waiting for the answer"])
def test_cancelling_a_task_stops_the_search_that_it_reads(place):
    async def main():
        async with AsyncEngine.spawn() as engine:
            search = engine.analysis(setup=OPEN_BOARD, time_ms=AN_HOUR)
            arrived = asyncio.Event()

            async def read():
                if place == "waiting for the answer":
                    arrived.set()
                    await search.result()
                async for _ in search:
                    arrived.set()
                    if place == "in the body":
                        await asyncio.sleep(AN_HOUR)

            task = asyncio.create_task(read())
            await arrived.wait()
            task.cancel()
            await asyncio.wait([task])
            assert (await search.result()).reason == "stopped"

    asyncio.run(main())


def test_a_loop_that_is_left_stops_its_search_unless_the_stream_is_kept(engine):
    engine.set_position(OPEN_BOARD)
    with pytest.raises(KeyboardInterrupt):
        for _ in engine.analysis(time_ms=AN_HOUR):
            raise KeyboardInterrupt
    assert engine.analyse(nodes=100).reason == "nodes"
    kept = engine.analysis(time_ms=AN_HOUR)
    for _ in kept:
        break
    assert engine.stop() == 1


def test_an_asyncio_loop_that_is_left_stops_its_search():
    async def main():
        async with AsyncEngine.spawn() as engine:
            async for _ in engine.analysis(setup=OPEN_BOARD, time_ms=AN_HOUR):
                break
            assert (await engine.analyse(setup=OPEN_BOARD, nodes=100)).reason == "nodes"

    asyncio.run(main())
