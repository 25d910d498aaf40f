//! Opponents that share no code with the engine or its scripted players.

use crate::grid::{Cell, Grid, Rect, distance, distance_to_outline, outline};
use kibitzer::Rng;

#[derive(Clone, Copy)]
pub enum Role {
    /// So many robots paint the rectangle that scores fastest, with sides up to so long, and repair it.
    Build { robots: usize, longest: i32 },
    /// As `Build`, but the crew changes rectangle whenever another scores clearly faster.
    Improvise { robots: usize, longest: i32 },
    /// Follows the nearest rival robot.
    Hunt,
    /// Overpaints the nearest rival paint.
    Erase,
    /// Overpaints the rival rectangle that would score fastest.
    Spoil,
}

const fn solo(longest: i32) -> Role {
    Role::Build { robots: 1, longest }
}

/// Teams of four robots.
pub const BOTS: &[(&str, &[Role])] = &[
    ("small", &[solo(4); 4]),
    ("medium", &[solo(8); 4]),
    ("large", &[solo(16); 4]),
    ("pairs", &[Role::Build { robots: 2, longest: 13 }; 2]),
    ("border", &[Role::Build { robots: 4, longest: 29 }]),
    ("improviser", &[Role::Improvise { robots: 4, longest: 14 }]),
    ("hunters", &[solo(7), solo(7), Role::Hunt, Role::Hunt]),
    ("pack", &[solo(6), Role::Hunt, Role::Hunt, Role::Hunt]),
    ("erasers", &[solo(8), solo(8), Role::Erase, Role::Erase]),
    ("spoiler", &[Role::Improvise { robots: 3, longest: 14 }, Role::Spoil]),
    ("mixed", &[Role::Improvise { robots: 1, longest: 7 }, solo(10), Role::Spoil, Role::Spoil]),
];

struct Crew {
    role: Role,
    robots: std::ops::Range<usize>,
    rect: Option<Rect>,
    /// The rounds until it gives its rectangle up.
    timeout: i32,
}

pub struct Bot {
    player: usize,
    crews: Vec<Crew>,
    rng: Rng,
}

impl Bot {
    pub fn new(roles: &[Role], player: usize, seed: u64) -> Self {
        let mut next = 0;
        let crew = |&role: &Role| {
            let first = next;
            next += if let Role::Build { robots, .. } | Role::Improvise { robots, .. } = role { robots } else { 1 };
            Crew { role, robots: first..next, rect: None, timeout: 0 }
        };
        Self { player, crews: roles.iter().map(crew).collect(), rng: Rng::new(seed) }
    }

    /// The bot's move, as the protocol writes it.
    pub fn choose(&mut self, grid: &Grid) -> String {
        if grid.robots.is_empty() {
            return self.place(grid.size).iter().map(|(x, y)| format!("{x},{y}")).collect::<Vec<_>>().join(" ");
        }
        let mut goals: Vec<Cell> = vec![];
        for crew in 0..self.crews.len() {
            let more = self.goals(crew, grid, &goals);
            goals.extend(more);
        }
        let step = |(&(x, y), (to_x, to_y)): (&Cell, Cell)| {
            let ways = [(to_x > x, 'E'), (to_x < x, 'W'), (to_y > y, 'S'), (to_y < y, 'N')];
            let ways: Vec<char> = ways.into_iter().filter(|way| way.0).map(|way| way.1).collect();
            ways.get(self.rng.below(ways.len())).copied().unwrap_or('.')
        };
        grid.robots[self.player].iter().zip(goals).map(step).collect()
    }

    fn place(&mut self, size: i32) -> Vec<Cell> {
        let mut cells = vec![];
        for number in 0..self.crews.len() {
            let (Role::Build { robots, longest } | Role::Improvise { robots, longest }) = self.crews[number].role
            else {
                cells.push((size / 4 + self.below(size / 2), size / 4 + self.below(size / 2)));
                continue;
            };
            let side = longest.min(size - 1);
            let mut draw = || [self.below(size - side), self.below(size - side)];
            let drawn: Vec<Rect> = (0..30).map(|_| draw()).map(|[x, y]| [x, y, x + side, y + side]).collect();
            let rect = drawn.into_iter().min_by_key(|&rect| self.crosses_team_mate(number, rect)).unwrap_or_default();
            let ring = outline(rect);
            cells.extend((0..robots).map(|robot| ring[robot * ring.len() / robots]));
            (self.crews[number].rect, self.crews[number].timeout) = (Some(rect), 2 * ring.len() as i32 / robots as i32);
        }
        cells
    }

    fn below(&mut self, bound: i32) -> i32 {
        self.rng.below(bound as usize) as i32
    }

    fn crosses_team_mate(&self, crew: usize, rect: Rect) -> bool {
        let builds = |(other, its): &(usize, &Crew)| *other != crew && !matches!(its.role, Role::Spoil);
        let mut others = self.crews.iter().enumerate().filter(builds).filter_map(|(_, its)| its.rect);
        others.any(|other| other[0] < rect[2] && rect[0] < other[2] && other[1] < rect[3] && rect[1] < other[3])
    }

    /// Where a crew's robots are going. Hunters, erasers and spoilers keep away from the goals that are `taken`.
    fn goals(&mut self, crew: usize, grid: &Grid, taken: &[Cell]) -> Vec<Cell> {
        let (me, robots) = (self.player, &grid.robots[self.player][self.crews[crew].robots.clone()]);
        let is_rivals = |cell: &Cell| grid.painter(*cell).is_some_and(|painter| painter != me);
        let targets: Vec<Cell> = match self.crews[crew].role {
            Role::Build { longest, .. } => return self.build(crew, grid, longest, false),
            Role::Improvise { longest, .. } => return self.build(crew, grid, longest, grid.rounds_left % 3 == 0),
            Role::Hunt => (0..grid.robots.len())
                .filter(|&other| other != me)
                .flat_map(|other| grid.robots[other].clone())
                .collect(),
            Role::Erase => grid.cells().filter(is_rivals).collect(),
            Role::Spoil => {
                if grid.rounds_left % 3 == 0 || self.crews[crew].rect.is_none() {
                    self.crews[crew].rect = self.worst_threat(crew, grid, robots[0]);
                }
                self.crews[crew].rect.into_iter().flat_map(outline).filter(is_rivals).collect()
            }
        };
        let nearest =
            targets.into_iter().min_by_key(|cell| distance(*cell, robots[0]) + 5 * i32::from(taken.contains(cell)));
        vec![nearest.unwrap_or(robots[0])]
    }

    fn worst_threat(&self, crew: usize, grid: &Grid, from: Cell) -> Option<Rect> {
        let spoilers = self.crews[..crew].iter().filter(|other| matches!(other.role, Role::Spoil));
        let covered: Vec<Cell> = spoilers.map(|other| grid.robots[self.player][other.robots.start]).collect();
        let threat_of = |rival: usize| {
            let worst = std::cell::Cell::new(0.0);
            let rect = grid.best_rect(rival, grid.size, |rect, gain, missing| {
                let is_left_to_us = || covered.iter().all(|&other| distance_to_outline(rect, other) > 1);
                let urgency = f64::from(gain) / f64::from(missing + 6 + distance_to_outline(rect, from)).powi(3);
                if urgency > worst.get() && is_left_to_us() {
                    worst.set(urgency)
                } else {
                    return 0.0;
                }
                urgency
            });
            Some((worst.get(), rect?))
        };
        let threats = (0..grid.robots.len()).filter(|&rival| rival != self.player).filter_map(threat_of);
        threats.max_by(|one, other| one.0.total_cmp(&other.0)).map(|threat| threat.1)
    }

    fn build(&mut self, crew: usize, grid: &Grid, longest: i32, reconsiders: bool) -> Vec<Cell> {
        let (robots, current) = (&grid.robots[self.player][self.crews[crew].robots.clone()], self.crews[crew].rect);
        self.crews[crew].timeout -= 1;
        let is_stuck = self.crews[crew].timeout < 0;
        if reconsiders || is_stuck || !current.is_some_and(|rect| grid.is_worth_closing(rect)) {
            let best = grid.best_rect(self.player, longest, |rect, gain, missing| {
                let approach: i32 = robots.iter().map(|&robot| distance_to_outline(rect, robot)).sum();
                let time = f64::from(missing + approach) / robots.len() as f64 + 3.0;
                let is_barred = time > f64::from(grid.rounds_left + 3) || is_stuck && Some(rect) == current;
                let continuation_bonus = if Some(rect) == current { 1.25 } else { 1.0 };
                if is_barred || self.crosses_team_mate(crew, rect) {
                    0.0
                } else {
                    continuation_bonus * f64::from(gain) / time
                }
            });
            if best != current {
                let timeout = best.map_or(0, |rect| 10 + 2 * outline(rect).len() / robots.len());
                (self.crews[crew].rect, self.crews[crew].timeout) = (best, timeout as i32);
            }
        }
        // Each robot makes for the nearest missing cell that no team-mate is taking, clockwise if it has the choice.
        let ring = self.crews[crew].rect.map(outline).unwrap_or_default();
        let mut goals: Vec<Cell> = vec![];
        for &robot in robots {
            let start = ring.iter().position(|&cell| cell == robot).unwrap_or(0);
            let missing =
                ring[start..].iter().chain(&ring[..start]).filter(|&&cell| grid.painter(cell) != Some(self.player));
            let crowding = |cell: Cell| goals.iter().map(|&goal| (4 - distance(goal, cell)).max(0)).sum::<i32>();
            let goal = missing.min_by_key(|&&cell| distance(cell, robot) + crowding(cell));
            goals.push(goal.copied().unwrap_or(robot));
        }
        goals
    }
}
