//! Certificates against brute force: true claims are certified, and no false one is accepted.

use super::write::FirstPart;
use super::*;
use crate::game::level::{Metric, Tile, Tiling};
use crate::testing::{Family, Random, brute_force};

/// The strongest true claim.
fn truth(level: &Level) -> Claim {
    let best = brute_force(level, Rules::Push, Metric::Pushes);
    best.map_or(Claim::Unsolvable, |cost| Claim::Pushes(cost.pushes))
}

fn body_of(level: &Level, certificate: &Certificate) -> String {
    read_body(level, &certificate.text[..]).unwrap()
}

fn verdict(level: &Level, body: &str) -> Result<Claim, String> {
    check_body(level, body, &|| false)
}

fn certified(level: &Level, wanted: Claim) -> Certificate {
    let certificate = certify(level, wanted, &Options::new());
    certificate.unwrap_or_else(|failure| panic!("{failure:?}\n{}", level.board()))
}

/// Seeded levels whose certificates have at least so many lemmas, each with the truth about it and
/// the body of its certificate.
fn samples(seed: u64, lemmas: usize) -> impl Iterator<Item = (Level, Claim, String)> {
    let mut random = Random::new(seed);
    let sample = move || {
        let (size, boxes) = ((4 + random.below(2), 4), 2 + random.below(3));
        let level = random.level(Tiling::Square, size, boxes);
        // Asked for too much, it must stop at the truth.
        let certificate = certified(&level, Claim::Unsolvable);
        let body = body_of(&level, &certificate);
        (body.matches("lemma").count() >= lemmas).then(|| {
            let truth = truth(&level);
            assert_eq!(
                (certificate.claim, certificate.limit),
                (truth, None),
                "\n{}",
                level.board()
            );
            assert_eq!(certified(&level, truth).claim, truth, "\n{}", level.board());
            (level, truth, body)
        })
    };
    std::iter::repeat_with(sample).flatten()
}

#[test]
fn the_truth_is_certified_and_no_more() {
    let bodies: String = samples(1, 0).take(300).map(|(_, _, body)| body).collect();
    for rule in ["unsolvable", "crowded", " fence ", "excess dead", "excess 4"] {
        assert!(bodies.contains(rule), "no certificate has {rule:?}");
    }
}

#[test]
fn what_the_search_from_the_start_proves_at_once_is_in_version_1() {
    for level in reversible_levels(7).take(40) {
        let certificate = certified(&level, Claim::Unsolvable);
        assert!(certificate.text.starts_with(b"sokosolve certificate 1\n"), "{}", level.board());
    }
}

/// Seeded levels that can be played backwards: no goal is spare, and no box is on a dead square.
fn reversible_levels(seed: u64) -> impl Iterator<Item = Level> {
    let mut random = Random::new(seed);
    let families = [Family::TwoRooms, Family::Scattered, Family::Gate, Family::BlindAlley];
    let levels = families.into_iter().cycle().map(move |family| family.draw(&mut random));
    levels.filter(|level| is_classic(level) && first_search(level, true).is_some())
}

/// The same without three boxes on a large floor, which take brute force most of its time.
fn small_levels(seed: u64) -> impl Iterator<Item = Level> {
    reversible_levels(seed).filter(|level| level.boxes().len() < 3 || level.area().count() < 28)
}

/// A search for the strongest claim, from the start or from the goals.
fn first_search(level: &Level, is_pulling: bool) -> Option<Prover> {
    let (memory, meter) = (Options::new().memory, &mut Meter::unlimited());
    let game = new_game(level, &memory, meter).unwrap();
    let game = if is_pulling { game.reversed(meter)? } else { game };
    Some(Prover::new(game, None, DEAD, PatternSettings::default(), &memory, meter).unwrap())
}

/// Runs a search to its end. Returns the claim, and the body of its certificate, unchecked.
fn finished(mut prover: Prover) -> (Claim, String) {
    let (memory, meter) = (Options::new().memory, &mut Meter::unlimited());
    prover.run(u64::MAX, meter).unwrap();
    let (mut text, bound) = (Arena::new(&memory), prover.draft.bound);
    prover.draft.write_body(bound, &mut text, &memory, meter).unwrap();
    let claim = if bound == DEAD { Claim::Unsolvable } else { Claim::Pushes(bound) };
    (claim, String::from_utf8(text.to_vec()).unwrap())
}

/// The finished second searches that add to each bound which the first search of a level reaches.
fn sums(level: &Level, is_pulling: bool) -> Vec<(u32, Claim, String)> {
    let (mut first, meter) = (first_search(level, is_pulling).unwrap(), &mut Meter::unlimited());
    let mut sums = Vec::new();
    while !first.is_over() {
        let before = first.draft.bound;
        first.step(meter).unwrap();
        if (before + 1..DEAD).contains(&first.draft.bound) {
            let (claim, body) = finished(first.second(meter).unwrap().unwrap());
            sums.push((first.draft.bound, claim, body));
        }
    }
    sums
}

#[test]
fn pulling_alone_certifies_the_truth() {
    let (mut bodies, mut regions, mut circular) = (String::new(), 0, 0);
    for level in reversible_levels(8).take(150) {
        let (claim, body) = finished(first_search(&level, true).unwrap());
        let found = (claim, verdict(&level, &body));
        assert_eq!(found, (truth(&level), Ok(claim)), "\n{}\n{body}", level.board());
        let start = body.lines().find(|line| line.starts_with("start")).unwrap();
        regions += usize::from(!level.is_circular() && start.matches(':').count() > 1);
        circular += usize::from(level.is_circular());
        bodies += &body;
    }
    assert!(regions > 0 && circular > 0, "{regions} of several regions, {circular} circular");
    for rule in ["unsolvable", "excess dead", "excess 4"] {
        assert!(bodies.contains(rule), "no certificate has {rule:?}");
    }
}

#[test]
fn the_sum_from_both_ends_is_accepted_and_never_passes_the_truth() {
    let mut gains = [0; 2];
    for level in small_levels(9).take(100) {
        let truth = truth(&level);
        for is_pulling in [false, true] {
            for (share, claim, body) in sums(&level, is_pulling) {
                assert!(claim <= truth, "{truth:?}\n{}\n{body}", level.board());
                assert_eq!(verdict(&level, &body), Ok(claim), "\n{}\n{body}", level.board());
                gains[usize::from(is_pulling)] += usize::from(claim > Claim::Pushes(share));
            }
        }
    }
    assert!(gains.iter().all(|&gains| gains >= 5), "{gains:?}");
}

/// The first part proves the optimum, so whatever the second adds is false. The second is searched as
/// if the first had counted nothing, and so holds just if the `share` line says that.
#[test]
fn excess_that_is_counted_by_both_parts_is_rejected() {
    let (memory, meter, mut forged) = (Options::new().memory, &mut Meter::unlimited(), [0; 2]);
    for level in reversible_levels(10).take(60) {
        for is_pulling in [false, true] {
            let mut first = first_search(&level, is_pulling).unwrap();
            first.run(u64::MAX, meter).unwrap();
            let (table, optimum) = (&mut first.draft.table, first.draft.bound);
            if optimum == DEAD {
                continue;
            }
            let part = FirstPart::new(table, optimum, &memory, meter).unwrap();
            let game = table.game.remainder(&|_| 0, meter).unwrap();
            let (claim, body) = finished(
                Prover::new(game, Some(part), DEAD, PatternSettings::default(), &memory, meter)
                    .unwrap(),
            );
            if claim > Claim::Pushes(optimum) {
                let share = body.lines().nth(2).unwrap();
                let uncounted = body.replace(share, &format!("share {optimum} counts"));
                for body in [body, uncounted] {
                    assert!(verdict(&level, &body).unwrap_err().contains(" is shown to have "));
                }
                forged[usize::from(is_pulling)] += 1;
            }
        }
    }
    assert!(forged.iter().all(|&forged| forged >= 5), "{forged:?}");
}

#[test]
fn the_searches_in_turns_certify_the_truth_in_the_oldest_version_that_serves() {
    let mut parts = [0; 3];
    for level in small_levels(11).take(80) {
        let truth = truth(&level);
        for wanted in [truth, Claim::Unsolvable] {
            let certificate =
                certify_with(&level, wanted, &Options::new(), Default::default()).unwrap();
            let found = (check(&level, certificate.as_bytes()), certificate.limit);
            assert_eq!(found, (Ok(truth), None), "\n{}", level.board());
            let text = String::from_utf8_lossy(certificate.as_bytes());
            assert_eq!(text.starts_with("sokosolve certificate 2"), text.contains("part pulling"));
            parts[text.matches("part ").count()] += 1;
        }
    }
    assert!(parts.iter().all(|&count| count > 0), "{parts:?}");
}

#[test]
fn bounds_that_rest_on_patterns_are_accepted() {
    let (mut random, mut changed) = (Random::new(13), 0);
    for seed in 0..30 {
        let level = Family::Tangles.draw(&mut random);
        let [plain, eager] = [false, true].map(|is_eager| {
            let patterns = PatternSettings { seed, is_eager };
            certify_with(&level, Claim::Unsolvable, &Options::new(), (0, patterns)).unwrap()
        });
        let verdict = check(&level, eager.as_bytes());
        assert_eq!((verdict, eager.limit), (Ok(plain.claim), None), "\n{}", level.board());
        changed += usize::from(plain.as_bytes() != eager.as_bytes());
    }
    assert!(changed >= 5, "{changed}");
}

/// Certificates of the truth in version 2, as [`samples`]: by pulling, and by sums in both orders.
fn samples_of_version_2(
    levels: impl Iterator<Item = Level>,
) -> impl Iterator<Item = (Level, Claim, String)> {
    levels.flat_map(|level| {
        let (truth, pulled) = finished(first_search(&level, true).unwrap());
        let sum = |is_pulling| sums(&level, is_pulling).into_iter().find(|sum| sum.1 == truth);
        let sums = [false, true].map(sum).into_iter().flatten().map(|(_, _, body)| body);
        let bodies =
            sums.chain([pulled]).filter(|body| (2..40).contains(&body.matches("lemma").count()));
        bodies.map(move |body| (level.clone(), truth, body))
    })
}

#[test]
fn a_solution_that_leaves_a_priced_goal_empty_does_not_cap_the_claim() {
    let level: Level = "######\n#   @#\n##*$*#\n# . .#\n# # *#\n######".parse().unwrap();
    assert_eq!(certified(&level, Claim::Unsolvable).claim, truth(&level));
}

/// Changes one number, word or line.
fn mutate(random: &mut Random, body: &str) -> String {
    let mut lines: Vec<Vec<_>> =
        body.lines().map(|line| line.split(' ').map(str::to_owned).collect()).collect();
    let words = lines.concat();
    let row = 1 + random.below(lines.len() - 1);
    let (line, other) = (&mut lines[row], words[random.below(words.len())].clone());
    let at = random.below(line.len());
    match random.below(6) {
        0 if line.len() > 1 => drop(line.remove(at)),
        1 => line.insert(at, other),
        2 => line[at] = other,
        3 => line[at] += &format!("+{}", 1 + random.below(4)),
        4 if row > 2 => drop(lines.remove(row)),
        _ => {
            let digit = random.below(8).to_string();
            let places = Vec::from_iter(line[at].match_indices(char::is_numeric).map(|it| it.0));
            if let Some(&place) = places.get(random.below(places.len().max(1))) {
                line[at].replace_range(place..=place, &digit);
            }
        }
    }
    lines.iter().map(|line| line.join(" ") + "\n").collect()
}

/// Raises the claim by `more`, or to unsolvable, and about so many lemmas in eight with it.
fn inflate(random: &mut Random, body: &str, more: Option<u32>, eighths: usize) -> String {
    let line = |line: &str| {
        let mut words = Vec::from_iter(line.split(' ').map(str::to_owned));
        let raised = |word: &str| Some((word.parse::<u32>().ok()? + more?).to_string());
        if words[0] == "lemma" && random.below(8) < eighths {
            words[3] = raised(&words[3]).unwrap_or("dead".to_owned());
        } else if words[0] == "share" && random.below(2) == 0 {
            words[1] = raised(&words[1]).unwrap_or(words[1].clone());
        } else if words[0] == "claim" {
            let pushes = words.get(2).and_then(|word| raised(word));
            return pushes.map_or("claim unsolvable\n".into(), |it| format!("claim pushes {it}\n"));
        }
        words.join(" ") + "\n"
    };
    body.lines().map(line).collect()
}

#[test]
fn no_mutation_of_a_certificate_proves_a_false_claim() {
    mutate_certificates(samples(3, 2).take(40), 40);
    mutate_certificates(samples_of_version_2(small_levels(12)).take(30), 5);
}

/// Over `harmless` of the mutants must be accepted, or the mutations would test only the parser.
fn mutate_certificates(samples: impl Iterator<Item = (Level, Claim, String)>, harmless: usize) {
    let (mut random, mut accepted, mut refuted) = (Random::new(2), 0, 0);
    for (level, truth, body) in samples {
        for round in 0..120 {
            let (more, eighths) = (random.below(3) as u32, random.below(9));
            let mut mutant = match round % 2 {
                0 => body.clone(),
                _ => inflate(&mut random, &body, Some(more).filter(|&more| more > 0), eighths),
            };
            for _ in 0..random.below(3) {
                mutant = mutate(&mut random, &mutant);
            }
            match verdict(&level, &mutant) {
                Ok(claim) => {
                    assert!(claim <= truth, "{truth:?}\n{}\n{mutant}", level.board());
                    accepted += usize::from(mutant != body);
                }
                Err(cause) => refuted += usize::from(cause.contains(" shown ")),
            }
        }
    }
    assert!(accepted > harmless && refuted > 400, "{accepted} accepted, {refuted} refuted");
}

#[test]
fn no_mutation_of_a_level_lets_a_certificate_prove_a_false_claim() {
    mutate_levels(samples(5, 2).take(30));
    mutate_levels(samples_of_version_2(small_levels(13)).take(40));
}

fn mutate_levels(samples: impl Iterator<Item = (Level, Claim, String)>) {
    let (mut random, mut accepted, mut false_claims) = (Random::new(4), 0, 0);
    for (level, claim, body) in samples {
        let tiles: Vec<_> = level.board().tiles().collect();
        for _ in 0..16 {
            let mut board = level.board().clone();
            let [(a, first), (b, second)] = [(); 2].map(|()| tiles[random.below(tiles.len())]);
            board.set(a, if random.below(3) == 0 { Tile::Floor } else { second });
            board.set(b, first);
            let Some(mutant) = Level::new(board).ok().filter(|it| *it != level) else { continue };
            // The header is left out, as it would give the change away.
            let is_accepted = verdict(&mutant, &body).is_ok();
            let is_true = claim <= truth(&mutant);
            assert!(is_true || !is_accepted, "{}\n{body}", mutant.board());
            accepted += usize::from(is_accepted);
            false_claims += usize::from(!is_true);
        }
    }
    assert!(accepted > 30 && false_claims > 15, "{accepted} accepted, {false_claims} false");
}

#[test]
fn a_limit_leaves_a_weaker_certificate() {
    limit(samples(6, 12).take(6), HEAD_START_NODES);
    limit(samples_of_version_2(reversible_levels(14)).take(12), 0);
}

fn limit(samples: impl Iterator<Item = (Level, Claim, String)>, head_start: u64) {
    let (mut weaker, mut between) = (0, 0);
    for (level, truth, _) in samples {
        let certify =
            |options| certify_with(&level, truth, &options, (head_start, Default::default()));
        let claim = |options: Options| match certify(options) {
            Ok(certificate) => {
                assert_eq!(certificate.claim < truth, certificate.limit.is_some());
                assert_eq!(verdict(&level, &body_of(&level, &certificate)), Ok(certificate.claim));
                Some(certificate.claim)
            }
            Err(CertifyError::Limit(_)) => None,
            Err(cause) => panic!("{cause}\n{}", level.board()),
        };
        let claims = [1, 8, 30].map(|nodes| claim(Options::new().node_limit(nodes)).unwrap());
        assert!(claims.is_sorted() && claims[2] <= truth);
        between += usize::from(claims[0] < claims[1] && claims[1] < truth);
        for kilobytes in [8, 12, 14, 16, 18, 20, 24, 32, 40, 48, 64] {
            let memory = MemoryLimit::new(kilobytes << 10);
            weaker += usize::from(
                claim(Options::new().memory(memory.clone())).is_some_and(|it| it < truth),
            );
            assert_eq!(memory.used(), 0);
        }
    }
    assert!(weaker > 0 && between > 0, "{weaker} for memory, {between} for nodes");
}
