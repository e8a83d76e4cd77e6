//! The one table of the numbers that tune the searches, each with its reason. None of them affects
//! what is proven. The shares of the members are in their own table, in `solver::shares`.
//!
//! With the `tuning` feature they can be set without compiling again:
//!
//! ```text
//! SOKOSOLVE_PARAMETERS=plan_noise=4,first_kept_moves=8
//! SOKOSOLVE_MEMBERS='packing,greedy search=20'    # only these, one with another share
//! SOKOSOLVE_MEMBERS='*,packing=0'                 # all but this one
//! ```
//!
//! A *tick* is about a nanosecond of work, and a *flood* is the work of one flood fill.

macro_rules! parameters {
    ($($(#[doc = $reason:literal])+ $name:ident = $default:expr;)*) => {
        #[cfg(feature = "tuning")]
        const NAMES: &[&str] = &[$(stringify!($name)),*];
        $(
            $(#[doc = $reason])+
            // Not inlining it spares a tuning build from compiling its callers again after an edit.
            #[cfg_attr(not(feature = "tuning"), inline)]
            pub(crate) fn $name() -> u64 {
                #[cfg(feature = "tuning")]
                return {
                    static VALUE: std::sync::LazyLock<u64> = std::sync::LazyLock::new(|| {
                        tuning::parameter(stringify!($name)).unwrap_or($default)
                    });
                    *VALUE
                };
                #[cfg(not(feature = "tuning"))]
                $default
            }
        )*
    };
}

parameters! {
    /// Slices begin this short, so that an easy level is over as soon as any member can solve it.
    shortest_slice = 100_000;
    /// Slices lengthen until switching costs nothing, but stay well inside a quarter of a second.
    longest_slice = 8_000_000;
    /// A level that takes fewer ticks is not worth starting threads for.
    solo_ticks = 1_000_000;
    /// A run that gets more threads starts some members afresh to use them, but not after this much work.
    refill_ticks = 1_000_000_000;
    /// How long a plain search runs alone. Most small levels need no more.
    head_start = 1_000_000;
    /// How long the first proofs run before the others join them, for the same reason.
    proof_head_start = 10_000_000;
    /// With no limit given, the automatic engine improves and proves for about ten seconds.
    refinement_ticks = 10_000_000_000;
    /// The worst of the other given solutions is improved until all have had this much work for each push,
    /// and each better one until they have had twice as much.
    rival_ticks_per_push = 1_000_000;
    /// A first solution is polished with one part in this many of the work that found it.
    polish_parts = 12;
    /// A shorter polish would be overrun by a single slice.
    least_polish_ticks = 500_000;
    /// A proof that another has overtaken is seldom the one to finish, and its share is divided by this.
    overtaken_slowdown = 5;
    /// A* counts as overtaken only with more nodes than this. Until then, its next area tables may put it ahead.
    overtaken_nodes = 300_000;
    /// A relaxed proof that still leads after this much work is mostly the one to finish.
    relaxed_trial_ticks = 200_000_000;
    /// Before that much work, and while another proof leads, its share is divided by this.
    relaxed_trial_slowdown = 3;

    /// What the optional tests may spend on a node of single pushes, in floods. Such nodes are cheap.
    single_push_test_floods = 3;
    /// The floods for those tests in bidirectional A*, which has no assignment to prune with.
    bidirectional_test_floods = 200;
    /// What bidirectional A* saves by finding a dead position, in floods. Its costly tests run only while they
    /// earn their work, since the dead sets leave them little to find on many levels.
    bidirectional_reward_floods = 100;
    /// The ticks that each position adds to those earnings, so that the tests are tried again now and then.
    bidirectional_test_allowance = 10;
    /// The floods for the optional tests at a node of macro moves, which costs hundreds of floods itself.
    macro_test_floods = 100;
    /// Bidirectional A* looks for dead sets of one box more once it has done so many times the work
    /// that those should take.
    dead_set_delay = 3;
    /// With more dead sets than these it looks for no larger ones, whose tests would slow every node.
    most_dead_sets = 3_000;
    /// Below this many nodes, bidirectional A* finishes sooner without the slower deadlock tests.
    bidirectional_thorough_nodes = 10_000;
    /// Bidirectional A* begins its area tables after so many ticks.
    bidirectional_area_delay = 10_000_000;
    /// It then gives them this percentage of its search's work.
    bidirectional_area_percent = 35;
    /// The nodes of a first corral search. Most verdicts take fewer.
    first_corral_nodes = 32;
    /// A corral with more boxes than this is seldom decided unless its play is nearly forced.
    large_corral_boxes = 8;
    /// The first search of such a corral gets only this many nodes.
    large_corral_nodes = 5;
    /// A corral of more cells is not searched again together with those that it adjoins. That was
    /// measured to cost a fifth of the time on hard levels.
    joined_corral_cells = 5;
    /// The nodes of the last retry for a corral that keeps coming back.
    last_corral_nodes = 1 << 14;
    /// The floods that each dead position earns, so that corral searches grow where they pay.
    corral_reward_floods = 100;
    /// About how many floods one dead pair or triple takes. A table waits until the searches have
    /// done as much work as it will cost.
    floods_per_group = 8;
    /// Greedy searches gain less from those tables than proofs do, so without a proof they wait so many times as long.
    greedy_table_delay = 4;

    /// The nodes of a first search for a cluster's penalty.
    first_penalty_nodes = 32;
    /// The nodes of the last retry for a cluster's penalty.
    last_penalty_nodes = 1 << 13;
    /// The floods that a node may spend on penalties.
    penalty_floods = 10;
    /// Where the prices are further than this behind the assignment, no penalty makes that up.
    penalty_reach = 2;

    /// The nodes of a first search for a cluster in the relaxed game. Most are met only once.
    first_cluster_nodes = 2;
    /// A search over excess may spend this many times its own work on its estimates.
    relaxed_estimate_share = 6;
    /// A relaxed proof gives its first search this many times the work of the one from the other end.
    first_relaxed_parts = 4;
    /// The shards of a relaxed proof work this long between exchanges, so that they seldom wait for the lock.
    ticks_between_exchanges = 100_000;
    /// The search for patterns waits until that of all the boxes has had so many ticks. Most need no more.
    pattern_delay = 1_000_000;
    /// One search of a pattern gets one part in this many of all such searches' nodes so far. A
    /// pattern that is slow to prove would be a slow guide.
    pattern_search_parts = 120;
    /// Each search of a pattern gets so many nodes besides.
    least_pattern_nodes = 30;
    /// The percentage of rounds that begin from a lone box. The others add to a known pattern.
    fresh_pattern_percent = 40;
    /// The percentage of rounds that may take the boxes of other patterns.
    rival_pattern_percent = 30;
    /// The percentage of rounds that build on the best packing. The others draw one.
    best_packing_percent = 50;
    /// So many greedy packings are tried around each new pattern.
    packing_attempts = 4;
    /// The search of all the boxes is guided by so many packings. Twice as many cost more than they save.
    guiding_packings = 5;
    /// It tries out another packing each time that it has taken so many positions.
    steps_between_packings = 500;
    /// A search may spend this many times its own work on the parts of its positions.
    guide_share = 6;
    /// The most nodes of one search of a part.
    part_nodes = 500;
    /// The searches of parts are guided in turn, down to this depth. Deeper ones gained nothing.
    guide_depth = 2;
    /// The search for a real solution along a relaxed one gets so many nodes for each step and box.
    realising_nodes = 20;
    /// With no limit given, the search for a certificate follows the automatic engine for about a minute.
    certificate_ticks = 40_000_000_000;
    /// Where the number of layouts has no more binary digits, return trips cost bidirectional A*
    /// more than the nodes that they save.
    return_trip_bits = 16;
    /// Return trips take a dozen tables of cells times goals. Beyond this size they are left out.
    max_return_trip_size = 50_000;
    /// Short proofs need none, so A* waits until its nodes, at a flood each, come to so many ticks for each cell and goal.
    return_trip_delay = 250;
    /// The same delay where nodes pay for area tables, and so take about three times as long.
    return_trip_delay_with_areas = 80;
    /// Cutting the floor into areas takes time quadratic in its size. Beyond this there are no area tables.
    max_area_floor = 256;
    /// The most states in one of the first area tables, which take a few milliseconds.
    first_area_states = 100_000;
    /// Each later set of area tables may have so many times the states.
    area_growth = 6;
    /// The floods that a node may spend on area tables. That is more than its own work, as a table can save nearly all nodes.
    area_floods = 120;
    /// A search has no area tables until it has earned this many ticks for them. Most small levels need none.
    area_delay = 4_000_000;

    /// A feature-space node has a child for each box and cell. Beyond so many, one takes too long.
    max_macro_moves = 2_000_000;
    /// Finding the hotspots takes time cubic in the level's size. Beyond this they are left out.
    max_hotspot_cells = 450;
    /// Few of a node's moves are ever tried, so it keeps only this many at first.
    first_kept_moves = 8;
    /// A box must be pulled this far to reach a sink in its own room. Otherwise start squares
    /// among the goals make packing look too easy.
    sink_pulls = 6;
    /// A first round has this many ticks for each box, box and cell: about one straight run.
    round_ticks_per_size = 50;
    /// Setting a round up would take most of a shorter one.
    shortest_round = 2_000_000;
    /// Even the largest levels see several rounds in their first seconds.
    longest_first_round = 200_000_000;
    /// Each round is this much longer than the last. Many short rounds beat a few long ones.
    round_growth_percent = 10;
    /// A retry of a plan may go on for this many first rounds without progress, which is enough to cross a long plateau.
    retry_patience = 40;
    /// Following a plan that was cut short wastes a whole round, so planning gets this many rounds' worth.
    planning_rounds = 6;
    /// After the first plan, a removal counts as up to so many pulls longer, or four times as many. That varies the plans.
    plan_noise = 6;
    /// Loosening need only get some way from its end, and mostly has one part in this many of a round.
    loosening_parts = 12;
    /// A relay begins again after this many searches that have not brought the two ends closer.
    stalled_searches = 5;
    /// The percentage of a relay's turns that go on from the last path of their way. The others begin at the root.
    kept_path_percent = 65;
    /// A repair gets one part in this many of a round's ticks, since it rebuilds only part of a path.
    repair_parts = 3;
    /// A repair ruins the cells up to this many steps from one that is wrong, and at least two.
    ruin_radius = 4;
    /// The number of moves outside the ruined cells that a repair may lose is 2 to a random power, from 2 up to this.
    ruin_loss_bits = 5;
    /// A best path often ends in moves that gain little and block much, so up to this much is dropped.
    dropped_path_percent = 55;
    /// The blame that a cell gets for each search that leaves it wrong, in sixteenths of a misplaced box.
    gap_blame = 16;
    /// The percentage of its blame that a cell keeps from one search to the next.
    kept_blame_percent = 82;
    /// The blame for each region but one. Counting regions as misplaced boxes saves the feature space an axis.
    region_blame = 52;

    // Window search. Gaps and blame are in sixteenths of a misplaced box.

    /// Without islands, a level with fewer boxes is a single window, and the strategies solve it sooner.
    least_window_level_boxes = 16;
    /// The share of window search is the square of the boxes divided by this. So it gets about half
    /// of the work at sixty boxes, below which the strategies solve more levels.
    window_share_divisor = 20;
    /// Even on the smallest of its levels, window search solves many that no strategy does.
    least_window_share = 40;
    /// The most that the share of window search can be.
    most_window_share = 1000;
    /// With fewer boxes and no islands, window search waits for the first rounds of the main strategies.
    early_window_boxes = 40;
    /// A window has at least so many boxes, if that many lie near. Effort adds more.
    window_boxes = 20;
    /// A window has up to so many boxes more, at random.
    window_box_range = 38;
    /// An island has no more boxes than these, so that one search can be expected to solve it whole.
    island_boxes = 14;
    /// The search of an island ends after so many ticks without progress. It is short, since other islands may have to come first.
    first_island_patience = 2_000_000;
    /// Where all the work is on islands, that patience grows up to this.
    last_island_patience = 128_000_000;
    /// The percentage of later runs that keep the solved islands. The others allow for an island that was not one.
    kept_islands_percent = 70;
    /// The share of window search is at least this for each island that the level seems to have.
    share_per_island = 150;
    /// At least this percentage of a window's boxes are chosen for the work. The rest stand beside their routes.
    least_core_percent = 24;
    /// At most this percentage are.
    most_core_percent = 41;
    /// The most steps from the seed at which a window looks for work, before effort adds to them.
    window_reach = 6;
    /// The least steps from a route within which boxes may move. Most narrower windows are dead from the start.
    window_margin = 4;
    /// A box that is further than this from all of a window is left to the next window.
    window_stride = 8;
    /// A route goes round a held box if that takes fewer pushes than these.
    held_box_pushes = 8;
    /// The pushes of a route in a window that would otherwise be too large for the ranker.
    longest_window_route = 16;
    /// Work can begin at a box if at most so many boxes, that one included, must move in turn.
    frontier_depth = 3;
    /// What a placed box that is in the way of one end adds to the gap.
    blocker_weight = 12;
    /// A window is not searched if this percentage of its boxes can go straight to their targets.
    direct_trips_percent = 90;
    /// The search of a window ends after so many ticks for each box without progress.
    window_ticks_per_box = 13_000;
    /// As `weight_fading_percent`, in a window. Its search is short, so it follows long lines more readily.
    window_fading_percent = 67;
    /// A window of fewer boxes is searched as long as one of so many.
    least_patience_boxes = 28;
    /// Each step of effort adds this percentage to the patience of a window's search.
    patience_growth_percent = 40;
    /// So many failed repairs near a place allow a step more of effort there.
    failures_per_effort = 2;
    /// The most steps of effort.
    most_window_effort = 12;
    /// The blame for each corral that touches a window's work.
    window_corral_blame = 44;
    /// The blame for each exit of a window that the player cannot reach.
    exit_blame = 40;
    /// When a window fails, the seeds within so many steps of its own count as tried.
    tried_radius = 6;
    /// The most steps that a ruin reaches from its centre, before failed repairs add to them.
    window_ruin_radius = 3;
    /// The percentage of ruins that are centred on the frontier.
    frontier_ruin_percent = 70;
    /// The percentage of ruins that spare some of the earlier moves in their zone.
    partial_ruin_percent = 55;
    /// A ruin that would lose too many moves elsewhere is tried with so many steps more.
    ruin_widening = 5;
    /// A repair first sees to so many of the differences that led to the ruin.
    urgent_cells = 3;
    /// A repair is kept if it widens the gap by less than a random amount up to this.
    repair_tolerance = 36;
    /// The blame that a failed repair adds to each difference near its ruin.
    window_blame = 5;
    /// The percentage of the blame that is kept after each repair.
    kept_window_blame_percent = 95;
    /// The paths begin again after this percentage of the work that their narrowest gap took, with the next added.
    window_run_percent = 150;
    /// The ticks that are added for the first run, twice for the second, and so on.
    window_run_ticks = 50_000_000;
    /// The percentage of later runs that begin by loosening an end, as the second does.
    loosened_run_percent = 45;
    /// The percentage of runs that keep the opening of one of the last run's paths.
    continued_run_percent = 35;
    /// The percentage of repairs that first loosen one end around the ruin.
    loosened_repair_percent = 25;
    /// The work of loosening at the start of a run: about a third of what windows then need to use it.
    loosening_ticks_per_box = 200_000;
    /// The percentage of attempts at loosening that owe nothing to the best so far.
    fresh_loosening_percent = 30;
    /// The nodes of the longest probe. Many short attempts loosen more than a few long ones.
    most_probe_nodes = 256;
    /// What a probe adds to a push that is not near its last, where a push that reaches nothing new adds 8.
    far_push_weight = 12;
    /// A probe may shut the player out of fewer cells than these for each region that it opens.
    cells_per_region = 8;

    /// With more boxes than these, the other searches fill a goal room sooner than packing does.
    most_packing_boxes = 30;

    /// Up to so many binary digits of layouts, the greedy searches can visit every position that matters.
    exhaustible_bits = 33;
    /// On such a board the strategies mostly succeed within this many ticks of the run, or not before those do.
    exhaustible_trial_ticks = 60_000_000;
    /// After that trial, the shares of the strategies are divided by this.
    exhaustible_slowdown = 16;

    /// The main strategies solve most levels in their first rounds, so the other searches wait until a
    /// member with the usual share has had the work of this many.
    minor_strategy_rounds = 2;
    /// A direct search has no first search to vary, so its rounds are this many times as long.
    direct_rounds = 16;

    /// How many searches in a hundred take their weights from the ranker, when they follow a plan.
    /// The others fail on other levels, so a mixture does best.
    learned_plan_percent = 70;
    /// The same percentage for the searches that loosen a position.
    learned_loosening_percent = 95;
    /// An advisor knows things that the ranker does not, so its move keeps only this much weight.
    advised_weight_percent = 10;
    /// Each move forgives this much of the surprisal before it. Otherwise a long line could never
    /// compete with a short one.
    weight_fading_percent = 45;
    /// The ranker would send each round the same way. This much noise, in eighths of a bit, varies it.
    weight_noise = 8;
    /// A box that this many rounds of peeling uncover does not count as buried.
    shallow_rounds = 2;
    /// A node's first expansion moves only the likeliest boxes, up to this much of the probability.
    chosen_boxes_percent = 93;
    /// A first expansion moves at least so many boxes, since the perimeter needs successors.
    least_chosen_boxes = 2;
    /// On an open floor many boxes are equally good, and each has hundreds of moves. So most searches
    /// for a target move no more boxes than have about this many.
    most_chosen_moves = 700;
    /// The moves that a node has not kept are taken to weigh this much more than the last that it has tried.
    refill_weight = 12;
    /// Heavier moves are left out of the perimeter. They are most of them, and seldom meet.
    perimeter_weight = 56;

    /// The share of an optimizer that has stopped gaining is divided by up to this, in favour of the proofs.
    max_optimizer_slowdown = 128;
    /// While no proof is in sight, that share is divided by no more than this.
    far_optimizer_slowdown = 4;
    /// The optimizer's share rises with each stretch of this many ticks, so that quick proofs are not held up.
    optimizer_warm_up_ticks = 500_000;
    /// The optimizer is never slowed down for want of gains before this many ticks.
    optimizer_grace_ticks = 5_000_000;

    /// A pass or a cooling that runs long offers its gains this often.
    ticks_between_offers = 50_000_000;
    /// The percentage of the optimizer's work that goes to annealing. Sweeps find the changes that
    /// need several boxes at once.
    annealing_percent = 80;
    /// The ticks for each push of the first cooling, which takes only the plainest gains.
    first_cooling_ticks = 10_000;
    /// Up to so many ticks for each push, a cooling is an opening one: it has the least heat, and the next is three times as long.
    opening_cooling_ticks = 80_000;
    /// Each later cooling is this much longer than the last. A run's limit wastes half of its last one, but a few long ones beat many short ones.
    cooling_growth_percent = 75;
    /// The least first temperature, in 256ths of a step.
    least_heat = 300;
    /// The highest first temperature. Only dense levels get near it.
    most_heat = 2500;
    /// The first temperature rises or falls by this percentage from one cooling to the next.
    heat_step_percent = 20;
    /// After a cooling that has gained more than this percentage, the rise is twice as steep, and no parts are annealed.
    far_gain_percent = 3;
    /// The temperature falls to this, in 256ths of a step. Less would take almost no losses.
    last_heat = 100;
    /// This percentage of a cooling, at its end, takes no losses. Even the last heat keeps a few in the course.
    quench_percent = 6;
    /// A cooling goes on from the last one's end if that is at most so much worse than the best solution. Beginning
    /// at the best each time would keep to one valley.
    drift_percent = 2;
    /// After a whole cooling, parts of the best solution get this percentage of its work.
    part_annealing_percent = 170;
    /// A part gets this percentage of the ticks for each push that the next whole cooling will.
    part_cooling_percent = 25;
    /// A part has at most this percentage of the pushes. Parts that were nearly whole gained nothing.
    longest_part_percent = 75;
    /// The shortest parts of a long solution have about so many pushes, which leaves room to reorder runs.
    shortest_part = 70;
    /// When pushes count first, annealing weighs each as so many steps.
    steps_per_push = 8;
    /// The detours that are tried where a run begins. The rest of a long run gets about twice as many.
    detours_per_run = 3;
    /// The percentage of detours that begin by putting runs off. Those gain most often, and cost most.
    postponing_percent = 12;
    /// The percentage that begin by nudging a box. The others change a run.
    nudging_percent = 30;
    /// A detour follows the course for so many runs, times 1, 2, 4 or 8. The far changes matter most.
    detour_runs = 36;
    /// On its way, a detour may lose up to so many steps more than it may in the end.
    detour_slack = 10;
    /// A detour may have up to so many more strays than its kick has made.
    extra_strays = 2;
    /// The percentage of runs before which a detour with several strays tries to bring one to a hole.
    settling_percent = 35;
    /// The percentage of spoilt runs that are made as far as they can be, before their rest is mended.
    partial_run_percent = 75;
    /// A spoilt run is left out after so many attempts at something else.
    mending_tries = 3;
    /// The search for a route has so many nodes for each step between its ends. Most that need more would fail.
    route_nodes_per_step = 10;

    /// The percentage of the optimizer's work that goes to exact windows. They find few gains, which the rest misses.
    exact_percent = 5;
    /// They begin once the rest has had so many ticks for each push. Until then its gains come far cheaper.
    exact_delay_per_push = 100_000;
    /// The budget of a window in the first pass, which suffices for about four runs.
    first_exact_ticks = 300_000;
    /// The budget grows so much from one pass to the next.
    exact_growth_percent = 50;
    /// A window is given up at so many times its budget.
    exact_overrun = 4;

    /// The optimizer's gains are first reviewed after this much work for each push: some narrow sweeps.
    stall_ticks_per_push = 30_000;
    /// Large neighbourhood search runs while four times that work has gained less than this. Otherwise it
    /// would only hold the optimizer up.
    stall_percent = 3;
    /// Large neighbourhood search is never slowed down for want of gains before this many ticks.
    neighbourhood_grace_ticks = 20_000_000;
    /// Its share is divided by no more than this, because its gains come late and are large.
    max_neighbourhood_slowdown = 64;
    /// A limit on pushes leaves few lines that succeed, so a rebuild gets the work of this many first rounds.
    rebuild_rounds = 3;
    /// Each rebuild that fails makes the next longer by one part in this many. Many short ones beat a few long ones.
    rebuild_growth_parts = 100;
    /// So many rebuilds in a hundred follow a plan. Only a plan sees what it costs to fill a goal room.
    rebuild_plan_percent = 35;
    /// So many in a hundred of those rebuilds make a new plan instead.
    new_plan_percent = 25;
    /// A wasted push weighs up to as much as this many unadvised moves of a plan.
    most_plan_push_weight = 6;
    /// So many in a hundred of the rebuilds without a plan take a window. Those suit levels with much parking.
    window_percent = 80;
    /// So many in a hundred of the rebuilds without a window keep their parent's opening, which makes success far likelier.
    kept_opening_percent = 75;
    /// So many rebuilds in a hundred must beat their parent at once. They seldom succeed, and waste no polish.
    no_slack_percent = 35;
    /// The other rebuilds may take up to this percentage more pushes.
    most_slack_percent = 10;
    /// A fresh start gets the work of this many first rounds, and a third more after each failure.
    fresh_start_rounds = 30;
    /// Fresh starts begin once their part of the work comes to this, so that quick gains come first.
    fresh_start_delay = 50_000_000;
    /// Fresh starts pay only where the bound is far off. So their percentage of the work is twice that of the gap, and at most this.
    most_fresh_start_percent = 50;
    /// A new solution is polished for at least this much work for each push: a few narrow sweeps.
    polish_ticks_per_push = 12_000;
    /// A new solution that beats its parent is polished for this many times as long.
    winner_polishes = 8;
    /// A polish ends if it would need more doublings of its work than this to catch up with the parent.
    catch_up_doublings = 3;
    /// When moves count first, a search on pushes works at least this long for each push between two hand-overs.
    push_search_ticks_per_push = 500_000;
    /// That search gets this percentage of the work, which includes the polishing of what it hands over.
    push_search_percent = 25;
    /// A proof is near if the bound has risen by enough since the run had done one part in this many of its work.
    outlook_parts = 8;
    /// Before this many ticks a proof counts as near anyway, so that quick proofs are not held up.
    least_outlook_ticks = 200_000_000;
    /// A narrow gap may yet be closed. So the searches for gains may be slowed down further, by this number over the gap.
    hopeless_gap = 16;
    /// The share of the proof that last raised the bound, if that has lately risen by as much as it still
    /// has to. A slower rise earns a part of this share.
    leading_share = 480;
    /// A bound on moves that is slow to rise, and over half of that gap away, seldom gets there. The shares of its proofs are divided by this.
    hopeless_slowdown = 8;
    /// That slowdown waits for this many ticks, because larger area tables can close a wide gap at once.
    hopeless_ticks = 3_000_000_000;
    /// It does not wait if the bound is below this percentage of the best solution.
    hopeless_bound_percent = 75;

    /// Up to so many ways to place the boxes and the player, an oracle's table of distances costs
    /// about as much as a few searches.
    small_table_positions = 1 << 24;
    /// Such a table gets this many times the work of the search beside it.
    small_table_share = 8;
    /// Beyond so many, a table would hold only positions that are easy anyway.
    max_table_positions = 1 << 30;
    /// The most that a table takes, which is enough for about a third of a million layouts.
    table_bytes = 64 << 20;
    /// The most that an oracle's solutions and bounds take: hundreds of full-size solutions.
    memo_bytes = 32 << 20;
}

/// The share of a member, which is 0 if it is not to run.
pub(crate) fn member_share(_name: &str, default: u64) -> u64 {
    #[cfg(feature = "tuning")]
    return tuning::member_share(_name, default);
    #[cfg(not(feature = "tuning"))]
    default
}

#[cfg(feature = "tuning")]
mod tuning {
    /// The `name` or `name=number` items of an environment variable.
    fn items(variable: &str) -> Option<Vec<(String, Option<u64>)>> {
        let number =
            |text: &str| text.parse().unwrap_or_else(|_| panic!("{variable}: {text} is no number"));
        let item = |text: &str| match text.split_once('=') {
            Some((name, value)) => (name.to_owned(), Some(number(value))),
            None => (text.to_owned(), None),
        };
        Some(std::env::var(variable).ok()?.split_terminator(',').map(item).collect())
    }

    pub fn parameter(wanted: &str) -> Option<u64> {
        let items = items("SOKOSOLVE_PARAMETERS")?;
        for (name, _) in &items {
            assert!(super::NAMES.contains(&name.as_str()), "there is no parameter named {name}");
        }
        items.into_iter().find(|(name, _)| name == wanted)?.1
    }

    pub fn member_share(member: &str, default: u64) -> u64 {
        let Some(items) = items("SOKOSOLVE_MEMBERS") else { return default };
        let find = |wanted: &str| items.iter().find(|(name, _)| name == wanted);
        find(member).or(find("*")).map_or(0, |(_, share)| share.unwrap_or(default))
    }
}
