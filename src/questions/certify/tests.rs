//! Certificates against brute force: true claims are certified, and no false one is accepted.

use super::*;
use crate::game::level::{Metric, Tile, Tiling};
use crate::testing::{Random, brute_force};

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
    let (mut random, mut accepted, mut refuted) = (Random::new(2), 0, 0);
    for (level, truth, body) in samples(3, 2).take(40) {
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
    assert!(accepted > 40 && refuted > 400, "{accepted} accepted, {refuted} refuted");
}

#[test]
fn no_mutation_of_a_level_lets_a_certificate_prove_a_false_claim() {
    let (mut random, mut accepted, mut false_claims) = (Random::new(4), 0, 0);
    for (level, claim, body) in samples(5, 2).take(30) {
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
    let (mut weaker, mut between) = (0, 0);
    for (level, truth, _) in samples(6, 12).take(6) {
        let claim = |options: Options| match certify(&level, truth, &options) {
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
        for kilobytes in [8, 12, 14, 16, 18, 20, 24, 32] {
            let memory = MemoryLimit::new(kilobytes << 10);
            weaker += usize::from(
                claim(Options::new().memory(memory.clone())).is_some_and(|it| it < truth),
            );
            assert_eq!(memory.used(), 0);
        }
    }
    assert!(weaker > 0 && between > 0, "{weaker} for memory, {between} for nodes");
}
