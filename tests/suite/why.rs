use patchvale::body::{Gene, founder};
use patchvale::engine::{Crew, Seed};
use patchvale::history::{Chronicle, ChronicleLaw};
use patchvale::lab::Estimate;
use patchvale::lab::why::{Inquiry, Role, Staging, Trait, Verdict};

use crate::command_line::{patchvale, stdout};
use crate::history::chronicled;
use crate::support::*;

const FROZEN: [&str; 2] = ["bodies.mutation.on=false", "bodies.sleep=false"];

fn answer(chronicle: &Chronicle) -> Inquiry<'_> {
    let mut inquiry = Inquiry::open(chronicle, Staging::USUAL).unwrap();
    inquiry.conduct(&Crew::new(2), |_, _| {}).unwrap();
    inquiry
}

/// A world in which the first founders have some genes changed.
fn with_guests(guests: u32, changes: &[(Gene, f32)], seed: u32) -> Chronicle {
    let (mut genome, file) = (founder("patchvale").unwrap(), tempfile::NamedTempFile::new().unwrap());
    changes.iter().for_each(|&(gene, value)| gene.set(&mut genome, value));
    std::fs::write(&file, genome.to_toml()).unwrap();
    let planted = [
        format!("bodies.guest={}", file.path().display()),
        format!("bodies.guests={guests}"),
        format!("seed={seed}"),
    ];
    chronicled(
        &[&FROZEN[..], &planted.each_ref().map(String::as_str)].concat(),
        ChronicleLaw::default(),
        6000,
    )
    .1
}

#[test]
fn why_names_a_planted_advantage_and_not_the_idle_change_beside_it() {
    // Records cost, and buy nothing for a body that never plans; nor does its plan radius matter.
    let chronicle = with_guests(6, &[(Gene::RecordCells, 0.0), (Gene::PlanRadius, 1.0)], 1);
    let inquiry = answer(&chronicle);
    assert!(inquiry.rise.lineage.0 <= 6);
    assert_ne!(inquiry.verdict(), Verdict::Drift);
    let paying: Vec<_> =
        inquiry.traits_that_pay().into_iter().map(|(opponent, _)| opponent.role.clone()).collect();
    assert!(matches!(paying[..], [Role::PutBack(Trait::Gene(Gene::RecordCells), _)]), "{paying:?}");
    assert_says(
        inquiry.to_string().replace('\n', " "),
        &["What pays: its record cells (0, against 256)", "plan radius"],
    );
}

#[test]
fn why_says_drift_when_all_genomes_are_the_same() {
    let chronicle = chronicled(&FROZEN, ChronicleLaw::default(), 6000).1;
    assert_says(answer(&chronicle), &["Verdict: drift", "the same genome"]);
}

#[test]
fn why_says_drift_when_the_genomes_differ_in_what_does_not_matter() {
    let chronicle = with_guests(30, &[(Gene::PlanRadius, 1.0)], 2);
    let inquiry = answer(&chronicle);
    assert!(inquiry.opponents.iter().any(|opponent| opponent.edge().is_some()));
    assert_eq!(inquiry.verdict(), Verdict::Drift);
}

#[test]
fn why_copes_with_a_story_of_no_ticks_or_no_survivors() {
    let quick = |settings: &[&str], ticks| {
        let chronicle = chronicled(settings, ChronicleLaw::default(), ticks).1;
        let mut inquiry = Inquiry::open(&chronicle, Staging { seeds: 2, ticks: 30 })?;
        inquiry.conduct(&Crew::new(1), |_, _| {})?;
        assert!(!inquiry.to_html().contains("NaN"));
        Ok::<_, patchvale::lab::JobError>(inquiry.to_string())
    };
    assert_says(quick(&[], 0).unwrap(), &["none has taken the world", "drift"]);
    assert_says(
        quick(&["bodies.prices.alive=1"], 900).unwrap(),
        &["before life ended", "the last body died"],
    );
    assert_says(quick(&["bodies.founders=0"], 10).unwrap_err(), &["no body ever lived"]);
}

#[test]
fn the_chart_of_an_early_rise_leaves_out_the_long_calm_after_it() {
    let mut chronicle = with_guests(6, &[(Gene::RecordCells, 0.0)], 1);
    let mut calm = chronicle.samples.last().unwrap().clone();
    calm.tick = 1_000_000;
    chronicle.samples.push(calm);
    let page = Inquiry::open(&chronicle, Staging::USUAL).unwrap().to_html();
    assert!(page.contains(">2000</text>") && !page.contains(">200000</text>"));
}

#[test]
fn the_report_is_one_page_in_which_a_scenes_name_stays_text() {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(
        folder.path().join("a&lt;b.toml"),
        "extends = 'patchworld'\nworld = { width = 40, height = 40 }\nbodies.founders = 40",
    )
    .unwrap();
    stdout(patchvale("run a&lt;b.toml --ticks 1500 --chronicle story.json").current_dir(&folder));
    let text = stdout(patchvale("why story.json --seeds 2 --ticks 50 --html why.html").current_dir(&folder));
    assert_says(text, &["Lineage", "Verdict", "WHEN IT ROSE", "meals in 1,000 ticks", "its own founder"]);
    let page = std::fs::read_to_string(folder.path().join("why.html")).unwrap();
    assert_says(
        &page,
        &["a&amp;lt;b.toml", "The largest lineages over time", "The edge in each contest", "A body"],
    );
    assert!(["<script", "src=", "href=", "url("].iter().all(|outside| !page.contains(outside)));
}

#[test]
fn margins_follow_students_table() {
    for (count, confidence, t) in [
        (2, 0.95, 12.706),
        (8, 0.95, 2.365),
        (8, 0.99, 3.499),
        (31, 0.95, 2.042),
        (1001, 0.95, 1.962),
        (1_000_000, 0.95, 1.960),
    ] {
        assert_near(
            &[Estimate { mean: 0.0, standard_error: 1.0, count }.margin(confidence) as f32],
            &[t],
            1e-3,
        );
    }
    assert_eq!(Estimate::of(&[1.0, 3.0]), Estimate { mean: 2.0, standard_error: 1.0, count: 2 });
}

#[test]
fn dropping_hopeless_traits_halfway_saves_worlds_and_loses_few_findings() {
    const TRAITS: usize = 12;
    const TRIALS: u32 = 1500;
    let mut stream = Seed(4).stream("test");
    // The shares of trials that are dropped, that all eight worlds would find, and that are found all the same.
    let mut shares = |effect: f64| {
        let mut counts = [0; 3];
        for _ in 0..TRIALS {
            let edges = [(); 8].map(|()| effect + f64::from(stream.normal()));
            let (dropped, clear) =
                (Estimate::of(&edges[..4]).is_hopeless(8, TRAITS), Estimate::of(&edges).is_clear(TRAITS));
            for (count, is_so) in counts.iter_mut().zip([dropped, clear, clear && !dropped]) {
                *count += u32::from(is_so);
            }
        }
        counts.map(|count| f64::from(count) / f64::from(TRIALS))
    };
    let [dropped, ..] = shares(0.0);
    assert!((0.70..0.78).contains(&dropped), "{dropped}");
    for effect in [1.5, 2.0] {
        let [_, findable, found] = shares(effect);
        assert!(findable > 0.4 && findable - found < 0.03, "{found} of {findable}");
    }
}

/// Two named species of one shape, of which the second pays for records that it cannot use.
fn two_species() -> tempfile::TempDir {
    let folder = tempfile::tempdir().unwrap();
    let scene = "extends = 'patchworld'
        world = { width = 48, height = 48 }
        [species]
        [bodies]
        founders = 80
        mutation.on = false
        genome = [
            { genome = 'patchvale', name = 'Lean <b>', genes = { record_cells = 0, slow_rate = 0 } },
            { genome = 'patchvale', name = 'Burdened', genes = { record_cells = 1024, slow_rate = 0 } },
        ]";
    std::fs::write(folder.path().join("two.toml"), scene).unwrap();
    stdout(patchvale("run two.toml --ticks 500 --chronicle story.json").current_dir(&folder));
    folder
}

#[test]
fn why_finds_what_pays_for_the_largest_species_and_that_the_other_dwindles() {
    let folder = two_species();
    let ask = |options: &str| {
        let text = stdout(patchvale(&format!("why story.json {options}")).current_dir(&folder));
        text.split_whitespace().collect::<Vec<_>>().join(" ")
    };
    assert_says(
        ask("--html why.html"),
        &["Lean <b> is", "it grows back when rare", "What pays, beside Burdened: its record cells"],
    );
    let page = std::fs::read_to_string(folder.path().join("why.html")).unwrap();
    assert!(page.contains("The largest species over time") && page.contains("Lean &lt;b&gt;"));
    assert!(!page.contains("Lean <b>") && !page.contains("NaN"));
    assert_says(ask("--species burdened"), &["Burdened is", "it dwindles when rare", "No one trait"]);
    assert_says(ask("--lineage --seeds 2 --ticks 5"), &["Lineage"]);

    let quick = patchvale("why story.json --ticks 5").current_dir(&folder).output().unwrap();
    let (early, full) = (String::from_utf8_lossy(&quick.stderr), String::from_utf8_lossy(&quick.stdout));
    let verdict =
        early.trim().strip_suffix(" Now testing which traits pay.").expect("it gives its verdict early");
    assert_says(&full, &[verdict]);
    assert!(full.lines().any(|row| row.contains("against itself") && row.ends_with(" 4")), "{full}");

    let unknown = patchvale("why story.json --species Dodo").current_dir(&folder).output().unwrap();
    assert!(!unknown.status.success());
    assert_says(String::from_utf8_lossy(&unknown.stderr), &["no species called `Dodo`", "Burdened"]);
}
