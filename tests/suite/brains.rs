use bevy::math::Vec2;
use fearless_simd::{Level, Simd, dispatch};
use patchvale::body::{Genome, founder};
use patchvale::brain::layout::*;
use patchvale::brain::*;
use patchvale::engine::{Seed, Stream};
use patchvale::runner::{from_bytes, to_bytes};

use crate::bodies::variant;
use crate::known_answers::flat_weights;
use crate::support::*;

/// Two cortices with different masks, over more than one block of lanes.
fn random_genes(outputs: usize, stream: &mut Stream) -> PatchGenes {
    let mut cortices = vec![Cortex::empty(Group::ALL, 8), Cortex::empty([Group::Scent, Group::Motor], 32)];
    for cortex in &mut cortices {
        cortex.grow(10, outputs, 1.5, stream);
        for channel in &mut cortex.channels {
            channel.gate[..BIAS]
                .iter_mut()
                .chain(&mut channel.readout)
                .for_each(|weight| *weight = 0.4 * stream.normal());
        }
        cortex.enforce_mask();
    }
    PatchGenes { bias: vec![0.1; outputs], cortices }
}

fn random_row(stream: &mut Stream) -> Row {
    Row::of(&std::array::from_fn::<_, 32, _>(
        |input| if input == BIAS { 1.0 } else { stream.between(-1.0, 1.0) },
    ))
}

fn random_percept(stream: &mut Stream, night: bool) -> Percept {
    Percept { reading: std::array::from_fn(|_| stream.between(-0.3, 0.3)), gain: 0.0, muscles: 0b1111, night }
}

struct Subject {
    brain: Brain,
    genome: Genome,
    stream: Stream,
    scratch: Scratch,
}

impl Subject {
    fn new(change: impl FnOnce(&mut Temperament)) -> Self {
        let (genome, mut stream) =
            (variant(|genome| change(&mut genome.temperament)), Seed(5).stream("subject"));
        let brain =
            Brain::new(&genome.policy, &genome.model, genome.temperament, &BrainLaw::default(), &mut stream);
        Self { brain, genome, stream, scratch: Scratch::default() }
    }

    fn think(&mut self, percept: &Percept) {
        dispatch!(Level::new(), simd => self.brain.think(simd, percept, &mut self.stream, &BrainLaw::default(), &mut self.scratch));
    }

    /// Whether the policy and the model still have the weights that they were born with.
    fn unchanged(&self) -> [bool; 2] {
        [(&self.brain.policy, &self.genome.policy), (&self.brain.model, &self.genome.model)].map(
            |(patch, inherited)| {
                let mut now = inherited.clone();
                patch.copy_into(&mut now);
                now == *inherited
            },
        )
    }
}

fn check_weight_gradient<S: Simd>(simd: S) {
    let mut stream = Seed(6).stream("test");
    let genes = random_genes(PREDICTIONS, &mut stream);
    let lessons: Vec<_> = (0..WINDOW).map(|_| (random_row(&mut stream), random_row(&mut stream))).collect();
    let replay = |patch: &Patch| {
        let mut window = Window::new(patch);
        for (moment, (input, target)) in lessons.iter().enumerate() {
            window.push(simd, patch, input);
            window.teach(simd, target, if moment == 3 { 0 } else { known_predictions(0b101) });
        }
        window
    };
    let (mut patch, mut stepped) = (Patch::new(&genes), genes.clone());
    let window = replay(&patch);
    Learner::default().learn(simd, &mut patch, &window, 1.0, 1e9);
    patch.copy_into(&mut stepped);
    stepped.check(PREDICTIONS).expect("masked weights stay at zero");

    let masks: Vec<_> =
        genes.cortices.iter().flat_map(|cortex| vec![cortex.mask(); cortex.channels.len()]).collect();
    let width = 64 + PREDICTIONS;
    for (index, (before, after)) in flat_weights(&genes).into_iter().zip(flat_weights(&stepped)).enumerate() {
        let (channel, place) = (index / width, index % width);
        let loss = |nudge: f32| {
            let mut genes = genes.clone();
            if channel == masks.len() {
                genes.bias[place] += nudge;
            } else {
                let Channel { gate, drive, readout } = genes.channels_mut().nth(channel).unwrap();
                *gate.iter_mut().chain(drive).chain(readout).nth(place).unwrap() += nudge;
            }
            let patch = Patch::new(&genes);
            replay(&patch).loss(simd, &patch)
        };
        if channel == masks.len() || place >= 64 || masks[channel] & (1 << (place % 32)) != 0 {
            assert_near(&[before - after], &[(loss(0.01) - loss(-0.01)) / 0.02], 1e-5);
        }
    }
}

#[test]
fn weight_gradients_match_finite_differences() {
    dispatch!(Level::new(), simd => check_weight_gradient(simd));
}

fn check_planner_gradient<S: Simd>(simd: S, horizon: usize) {
    let mut stream = Seed(7).stream("test");
    let (model, input) = (Patch::new(&random_genes(PREDICTIONS, &mut stream)), random_row(&mut stream));
    let mut past = Window::new(&model);
    past.push(simd, &model, &random_row(&mut stream));
    let drives = Drives { food: 1.0, energy: 0.5, pain: 0.5, speed: 0.25 };
    let aim = Aim {
        model: &model,
        pulses: past.latest(),
        input: &input,
        clock_step: Vec2::new(0.8, 0.6),
        drives,
        horizon,
    };
    let commands: MuscleCommands =
        std::array::from_fn(|_| std::array::from_fn(|_| stream.between(-1.0, 1.0)));
    let mut planner = Planner::default();
    planner.imagine(simd, &aim, &commands, None);
    let slopes = planner.slopes(simd, &aim, &mut Learner::default());
    assert!(slopes[0].iter().any(|slope| slope.abs() > 1e-3));
    for (tick, port) in (0..horizon).flat_map(|tick| (0..MUSCLES).map(move |port| (tick, port))) {
        let mut cost = |nudge: f32| {
            let mut nudged = commands;
            nudged[tick][port] += nudge;
            planner.imagine(simd, &aim, &nudged, None)
        };
        assert_near(&[slopes[tick][port]], &[(cost(0.01) - cost(-0.01)) / 0.02], 5e-6);
    }
}

#[test]
fn planner_gradients_match_finite_differences() {
    [1, 2, 4]
        .into_iter()
        .for_each(|horizon| dispatch!(Level::new(), simd => check_planner_gradient(simd, horizon)));
}

#[test]
fn the_code_is_the_sixteen_highest_drives_even_with_ties() {
    let mut stream = Seed(8).stream("test");
    for round in 0..2000 {
        let (cells, grain) = (16 * (1 + stream.below(64)), [1e-6, 0.5][round % 2]);
        let mut drives: Vec<f32> = (0..cells).map(|_| (stream.normal() / grain).round() * grain).collect();
        let mut code = dispatch!(Level::new(), simd => Coder::default().code_of(simd, &drives));
        code.cells.sort_unstable();
        assert!(code.cells.is_sorted_by(|a, b| a < b));
        let mut winners = code.cells.map(|cell| drives[usize::from(cell)]);
        winners.sort_by(f32::total_cmp);
        drives.sort_by(f32::total_cmp);
        assert_eq!(winners, drives[cells - 16..]);
    }
}

#[test]
fn a_newborns_first_motor_is_its_inherited_weights_alone() {
    let mut subject = Subject::new(|genes| genes.motor_noise = 0.0);
    subject.think(&random_percept(&mut Seed(9).stream("test"), false));
    let mut input = subject.brain.input;
    input[MOTOR..INPUTS].fill(0.0);
    let sum =
        |weights: &[f32; 32]| weights.iter().zip(*input).map(|(weight, value)| weight * value).sum::<f32>();
    let context =
        |channel: &Channel| libm::tanhf(sum(&channel.drive)) / (1.0 + libm::expf(sum(&channel.gate)));
    let policy = founder("published").unwrap().policy;
    let motor = |port: usize| {
        policy
            .channels()
            .map(|channel| channel.readout[port] * context(channel))
            .sum::<f32>()
            .clamp(-1.0, 1.0)
    };
    assert_near(subject.brain.motor(), &std::array::from_fn::<_, MOTORS, _>(motor), 1e-4);
    assert!(subject.brain.records.unwrap().table().iter().all(|row| *row == Row::default()));
}

#[test]
fn only_a_repair_that_the_outcome_confirms_teaches_the_policy() {
    for (trend, confirmed) in [(-1.0, false), (1.0, true)] {
        let mut subject =
            Subject::new(|genes| (genes.horizon, genes.record_cells, genes.slow_rate) = (2, 0, 0.01));
        let mut percept = Percept { gain: trend, muscles: 0b1111, ..Percept::default() };
        let mut repairs = 0;
        for _ in 0..2 * WINDOW + 1 {
            [SCENT_AHEAD, FOOD_HERE, SPEED]
                .into_iter()
                .for_each(|input| percept.reading[input] += 0.5 * trend);
            subject.think(&percept);
            let changes = subject
                .brain
                .motor()
                .iter()
                .zip(subject.brain.proposal)
                .map(|(executed, proposed)| (executed - proposed).abs());
            assert!(
                changes.clone().all(|change| change <= 0.5)
                    && changes.clone().skip(4).all(|change| change == 0.0)
            );
            repairs += u32::from(changes.sum::<f32>() > 0.0);
        }
        assert!(repairs > 8);
        assert_eq!(
            (subject.brain.repairs_confirmed > 0, subject.unchanged()),
            (confirmed, [!confirmed, false])
        );
    }
}

/// The mean square of how far the model's full output is from these dreams, and of the records' part in it.
fn recall<S: Simd>(simd: S, brain: &Brain, cues: &[Cue]) -> (f32, f32) {
    let (records, mut window, mut sums) = (brain.records.as_ref().unwrap(), Window::default(), (0.0, 0.0));
    for cue in cues {
        window.start_at_rest(&brain.model);
        for (input, dream) in cue.inputs.iter().zip(&cue.dream) {
            let readout = window.push(simd, &brain.model, input);
            let read = records.read(simd, &records.code(simd, input, window.latest(), &mut Coder::default()));
            for output in (0..PREDICTIONS).filter(|output| brain.known() & (1 << output) != 0) {
                let miss = readout[output] + read[output] - dream[output];
                sums = (sums.0 + miss * miss, sums.1 + read[output] * read[output]);
            }
        }
    }
    sums
}

#[test]
fn after_dawn_a_sleeper_still_gives_its_dreams_with_less_held_in_records() {
    let (mut subject, mut stream) = (Subject::new(|genes| genes.sleep = true), Seed(10).stream("test"));
    let recall = |brain: &Brain, cues: &[Cue]| dispatch!(Level::new(), simd => recall(simd, brain, cues));
    (0..400).for_each(|_| subject.think(&random_percept(&mut stream, false)));
    assert_eq!((subject.unchanged(), subject.brain.effort.kept_moments), ([true, true], 256));
    let evening = subject.brain.clone();

    for _ in 0..300 {
        subject.think(&random_percept(&mut stream, true));
        assert_eq!((subject.brain.motor(), subject.brain.effort.passes), (&[0.0; MOTORS], 1));
        assert_eq!(subject.brain.input[CLOCK_SIN], evening.input[CLOCK_SIN]);
    }
    let cues = subject.brain.sleep.as_ref().unwrap().cues().to_vec();
    let (miss_before_dawn, _) = recall(&subject.brain, &cues);
    subject.think(&random_percept(&mut stream, false));

    let ((_, held_at_dusk), (miss, held)) = (recall(&evening, &cues), recall(&subject.brain, &cues));
    assert!(
        miss < 0.1 * held_at_dusk && miss < 0.3 * miss_before_dawn,
        "{miss} against {miss_before_dawn} and {held_at_dusk}"
    );
    assert!(held < 0.7 * held_at_dusk, "{held} against {held_at_dusk}");
    assert_eq!((subject.brain.asleep, subject.brain.effort.kept_moments), (false, 0));
}

#[test]
fn a_patch_gives_back_every_bit_of_its_weights_whatever_its_shape() {
    let mut stream = Seed(11).stream("test");
    for _ in 0..100 {
        let outputs = stream.pick(&[MOTORS, PREDICTIONS]).unwrap();
        let mut genes = PatchGenes { bias: vec![0.5; outputs], cortices: Vec::new() };
        for _ in 0..=stream.below(4) {
            let mut cortex = Cortex::empty([(); 2].map(|()| stream.pick(&Group::ALL).unwrap()), 8);
            cortex.grow(1 + stream.below(16), outputs, 1.0, &mut stream);
            cortex.channels.iter_mut().for_each(|channel| channel.readout.fill_with(|| stream.normal()));
            // A mirrored channel has this where it reads no scent.
            cortex.channels[0].gate[SCENT_SIDE] = -0.0;
            genes.cortices.push(cortex);
        }
        let patch: Patch = from_bytes(&to_bytes(&Patch::new(&genes)));
        let mut read = genes.clone();
        read.channels_mut().for_each(|channel| *channel = Channel::blank(0.9, outputs));
        patch.copy_into(&mut read);
        assert_eq!(to_bytes(&read), to_bytes(&genes));
        for (number, channel) in genes.channels().enumerate() {
            let (input, output) = (stream.below(INPUTS + 1), stream.below(outputs));
            assert_eq!(patch.weights_in(input, number), [channel.gate[input], channel.drive[input]]);
            assert_eq!(patch.weight_out(number, output), channel.readout[output]);
        }
    }
}
