//! Suites that compare two ways of doing the same work, position by position. Each figure is a geometric mean.

use super::run::{BenchResult, Run};
use super::work::{Positions, Timed, with_threads};
use crate::arena::statistics::{Estimate, geometric_mean};
use crate::cpu::Isa;
use crate::process::{Peer, Process};
use crate::terminal::counted;
use serde_json::json;

const SOLVE_CAP_MS: u32 = 20_000;

fn ratio(over: &[Timed], under: &[Timed], measure: impl Fn(&Timed) -> f64) -> Estimate {
    geometric_mean(over.iter().zip(under).map(|(over, under)| measure(over) / measure(under)))
}

fn mean_ms(searches: &[Timed]) -> Estimate {
    geometric_mean(searches.iter().map(|search| search.seconds * 1e3))
}

fn unsolved(searches: &[Timed]) -> usize {
    searches.iter().filter(|search| !search.is_exact()).count()
}

/// Searches a board that is not measured, so that no timed search pays for paging in the transposition table.
fn warm_up(run: &Run, peers: &mut [Peer]) -> BenchResult {
    for game in run.registry.games() {
        let Some(boards) = game.game_type.benchmarks().warm_up else { continue };
        let setup = Positions::new(&game.name, boards).nth(run.seed, u64::MAX, run.registry)?.setup;
        for peer in &mut *peers {
            Timed::search(peer, &setup, json!({"timeMs": run.time_ms(300).min(300)}))?;
        }
    }
    Ok(())
}

/// Our time to the exact margin of openings, against the peer's time to prove the winner.
pub(crate) fn solve(run: &Run) -> BenchResult {
    let mut declared = run.declared(|suites| suites.solve)?.into_iter();
    declared.try_for_each(|(game, boards)| solve_positions(run, &run.resized(game, boards)))
}

fn solve_positions(run: &Run, positions: &Positions) -> BenchResult {
    let (threads, cap, count) = (run.threads(2), run.time_ms(SOLVE_CAP_MS), run.count(20));
    let mut peers = vec![run.own_daemon(threads)?];
    if let Some(command) = &run.settings.peer {
        peers.push(with_threads(Peer::start(Some(command), run.registry)?, threads)?);
    }
    run.heading(&format!("{}: {count} openings, {threads} threads, at most {cap} ms", positions.name))?;
    warm_up(run, &mut peers)?;
    let searches = run.search_all(&mut peers, positions, count, &json!({"timeMs": cap}))?;
    let ours = &searches[0];
    run.figure("our time to the exact margin", mean_ms(ours), "ms")?;
    run.figure("our nodes", geometric_mean(ours.iter().map(|search| search.nodes().max(1) as f64)), "")?;
    run.tally("openings that we did not solve", unsolved(ours))?;
    let Some(theirs) = searches.get(1) else { return Ok(()) };
    let capped = |search: &Timed| search.seconds.min(f64::from(cap) / 1e3);
    run.figure(
        "the peer's time to the winner",
        geometric_mean(theirs.iter().map(|search| capped(search) * 1e3)),
        "ms",
    )?;
    run.tally(
        "openings on which the peer named no winner",
        theirs.iter().filter(|search| search.outcome().is_none()).count(),
    )?;
    let outcomes = ours.iter().zip(theirs).filter_map(|(ours, theirs)| ours.outcome().zip(theirs.outcome()));
    run.tally("openings on which the two disagree", outcomes.filter(|(ours, theirs)| ours != theirs).count())?;
    run.figure("sooner than the peer", ratio(theirs, ours, capped), "x")?;
    // A peer that proves only winners has nothing to prove in a draw, and may search on until the cap.
    let decisive = ours.iter().zip(theirs).filter(|(ours, _)| ours.outcome() != Some("draw"));
    let ratios: Vec<_> = decisive.map(|(ours, theirs)| capped(theirs) / capped(ours)).collect();
    if !ratios.is_empty() && ratios.len() < ours.len() {
        run.figure("sooner than the peer, draws left out", geometric_mean(ratios), "x")?;
    }
    Ok(())
}

/// Each count of threads against one.
pub(crate) fn threads(run: &Run) -> BenchResult {
    let (time, count) = (run.time_ms(300), run.count(10));
    let counts = if run.settings.threads.is_empty() { &[2] } else { &run.settings.threads[..] };
    let mut peers =
        [1].iter().chain(counts).map(|&threads| run.own_daemon(threads)).collect::<BenchResult<Vec<_>>>()?;
    let cores = counted(std::thread::available_parallelism()?.get() as u64, "core");
    run.heading(&format!("Threads against 1, on {cores}: {count} positions each, {time} ms a search"))?;
    warm_up(run, &mut peers)?;
    for (game, (boards, algorithm)) in run.declared_for_algorithm(|suites| suites.threads_speed, |each| each.1)? {
        let positions = Positions::new(&game.name, boards);
        let searches =
            run.search_all(&mut peers, &positions, count, &json!({"algorithm": algorithm, "timeMs": time}))?;
        for (&threads, several) in counts.iter().zip(&searches[1..]) {
            let what = format!("{}, {algorithm}: nodes/s on {}", positions.name, counted(threads.into(), "thread"));
            run.figure(&what, ratio(several, &searches[0], Timed::rate), "x")?;
        }
    }
    // Only minimax solves positions, so another `--algorithm` skips the times to solve.
    let proves = run.settings.algorithm.as_deref().is_none_or(|name| name == "minimax");
    for game in run.games()?.iter().filter(|_| proves) {
        let Some(boards) = game.game_type.benchmarks().threads_solve else { continue };
        let positions = run.resized(game, boards);
        let searches = run.search_all(&mut peers, &positions, count, &json!({"timeMs": SOLVE_CAP_MS}))?;
        run.figure(&format!("{}: time to solve on 1 thread", positions.name), mean_ms(&searches[0]), "ms")?;
        for (&threads, several) in counts.iter().zip(&searches[1..]) {
            let what = format!("{}: solved sooner on {}", positions.name, counted(threads.into(), "thread"));
            run.figure(&what, ratio(&searches[0], several, |search| search.seconds), "x")?;
        }
        run.tally("searches that ended unsolved", searches.iter().map(|searches| unsolved(searches)).sum())?;
    }
    Ok(())
}

/// Each vector instruction set of this CPU against the portable code.
pub(crate) fn vector(run: &Run) -> BenchResult {
    let (time, count, sets) = (run.time_ms(200), run.count(10), Isa::available());
    let start = |isa: &Isa| -> BenchResult<Peer> {
        let process = Process::spawn(run.own_command()?.env("KIBITZER_ISA", isa.name()))?;
        Ok(with_threads(process.into(), run.threads(1))?)
    };
    let mut peers = sets.iter().map(start).collect::<BenchResult<Vec<_>>>()?;
    run.heading(&format!("Vector code against portable code: {count} positions each, {time} ms a search"))?;
    warm_up(run, &mut peers)?;
    for (game, (boards, algorithm)) in run.declared_for_algorithm(|suites| suites.vector, |each| each.1)? {
        let positions = Positions::new(&game.name, boards);
        let searches =
            run.search_all(&mut peers, &positions, count, &json!({"algorithm": algorithm, "timeMs": time}))?;
        let what = format!("{}, {algorithm}", positions.name);
        run.figure(&format!("{what}: portable nodes/s"), geometric_mean(searches[0].iter().map(Timed::rate)), "")?;
        for (isa, faster) in sets.iter().zip(&searches).skip(1) {
            run.figure(
                &format!("{what}: {} over portable", isa.name()),
                ratio(faster, &searches[0], Timed::rate),
                "x",
            )?;
        }
    }
    Ok(())
}
