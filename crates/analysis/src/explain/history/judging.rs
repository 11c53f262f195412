//! Decides what becomes of each fragment of some draws, and checks that against what the draws really leave.

use vkreel_editing::{QueryKind, RunPlan};

use super::census::Census;
use super::estimates::OutputMerger;
use super::fragments::Fragment;
use super::logger::{Order, PixelLogger};
use super::site::{Site, Stored};
use super::trials::{self, record_trials, tests_of};
use crate::explain::add_notes;
use crate::model::Subpass;
use crate::{Inspector, Result};

/// Each fragment's trial draws all the draw's primitives, so the time grows with the square of their number.
const MAX_TRIALS_OF_A_DRAW: usize = 512;
/// The shader that logs is compiled apart from the program's, and may round its colours otherwise.
const COLOR_TOLERANCE: f64 = 1.0 / 64.0;

/// The fragments of one draw at a site.
pub(super) struct Drawn<'a> {
    pub site: Site,
    pub subpass: &'a Subpass,
    pub census: Census,
    pub fragments: Vec<Fragment>,
    /// What the GPU has before and after the draw.
    pub ends: [Stored; 2],
    /// The outcomes of its fragments do not add up to what it does.
    pub is_doubtful: bool,
}

#[derive(Clone, Copy, PartialEq)]
enum Method {
    /// No fragment is tested, or the only one must have passed.
    Evident,
    Trials,
    Estimate,
}

impl Drawn<'_> {
    fn tested_count(&self) -> usize {
        let is_early = self.census.setup.has_early_tests();
        self.fragments.iter().filter(|it| it.is_tested(is_early)).count()
    }

    fn method(&self) -> Method {
        let setup = &self.census.setup;
        let [before, after] = self.ends.map(|it| it.bits());
        let is_written = before.0 != after.0 || (before.1 != after.1 && !setup.has_early_tests());
        let is_untested = tests_of(setup, self.subpass).is_empty() && !setup.fixed.multisample.alpha_to_coverage;
        match self.tested_count() {
            0 => Method::Evident,
            1 if is_written || is_untested => Method::Evident,
            1..=MAX_TRIALS_OF_A_DRAW => Method::Trials,
            _ => Method::Estimate,
        }
    }

    /// `test` hears of each fragment that reaches the tests, with what it finds, and gives what it leaves.
    fn walk(&mut self, mut test: impl FnMut(&mut Fragment, Stored) -> Result<Stored>) -> Result<()> {
        let is_early = self.census.setup.has_early_tests();
        let mut stored = self.ends[0];
        for fragment in &mut self.fragments {
            fragment.before = stored;
            if fragment.is_tested(is_early) {
                stored = test(fragment, stored)?;
            }
            fragment.failure = fragment.failure.or(fragment.rejection_by_shader);
            fragment.after = stored;
            self.is_doubtful |= fragment.failure.is_none() && !fragment.is_logged;
        }
        Ok(())
    }

    /// From the last fragment that changes anything on, the values are those that the draw itself leaves.
    fn close(&mut self, method: Method) {
        let real = self.ends[1];
        let Some(reached) = self.fragments.last().map(|last| last.after) else {
            return;
        };
        let is_near = |(one, other): (f64, f64)| {
            one == other
                || (one.is_nan() && other.is_nan())
                || (one - other).abs() <= COLOR_TOLERANCE * one.abs().max(1.0)
        };
        let has_color = reached
            .color
            .zip(real.color)
            .is_none_or(|(one, other)| one.into_iter().zip(other).all(is_near));
        let has_depth = reached.bits().1 == real.bits().1 && reached.stencil == real.stencil;
        self.is_doubtful |= method != Method::Estimate && !(has_color && has_depth);
        let changes = |it: &Fragment| it.failure.is_none() || it.before.bits() != it.after.bits();
        let last = self
            .fragments
            .iter()
            .rposition(changes)
            .unwrap_or(self.fragments.len() - 1);
        self.fragments[last].after = real;
        for later in &mut self.fragments[last + 1..] {
            (later.before, later.after) = (real, real);
        }
    }

    fn notes(&self, method: Method) -> impl Iterator<Item = String> {
        let id = self.site.event.id;
        let is_unordered = self.census.choice.order == Order::Unknown && self.fragments.len() > 1;
        let causes = [
            (method == Method::Estimate, format!("has more than {MAX_TRIALS_OF_A_DRAW} fragments here, so which of them pass, and the values between them, are estimates")),
            (is_unordered, "has primitives without numbers, and this GPU lacks fragmentShaderPixelInterlock, so the order of its fragments is that in which they were shaded".to_owned()),
            (self.is_doubtful, "leaves other values than its fragments do one at a time, so only the values before and after it can be trusted".to_owned()),
        ];
        let selection = &self.census.choice.selection;
        let lacks = [
            (
                selection.lacks_geometry_shaders,
                "geometryShader, so a fragment does not know its primitive",
            ),
            (
                selection.lacks_draw_index,
                "shaderDrawParameters, so a fragment does not know its sub-draw",
            ),
        ];
        let has_fragments = !self.fragments.is_empty();
        let lacks = lacks.into_iter().filter(move |it| it.0 && has_fragments);
        causes
            .into_iter()
            .filter(|it| it.0)
            .map(move |(_, cause)| format!("Event {id} {cause}."))
            .chain(lacks.map(|(_, cause)| format!("This GPU lacks {cause}.")))
    }
}

/// The draws are in the frame's order.
pub(super) fn judge(
    frame: &Inspector,
    draws: &mut [Drawn],
    logger: &mut PixelLogger,
    notes: &mut Vec<String>,
) -> Result<()> {
    let methods = Vec::from_iter(draws.iter().map(Drawn::method));
    let tried = Vec::from_iter(
        draws
            .iter()
            .zip(&methods)
            .filter(|it| *it.1 == Method::Trials)
            .map(|it| it.0),
    );
    let trial_count: usize = tried.iter().map(|drawn| drawn.tested_count()).sum();
    let mut plan = RunPlan {
        readings: trials::READINGS * trial_count + tried.iter().map(|it| it.subpass.colors.len() + 2).sum::<usize>(),
        scratch_bytes: trials::TABLE_BYTES,
        ..RunPlan::at(tried.iter().map(|drawn| drawn.site.event))
    };
    plan.queries[QueryKind::Samples as usize] = trials::COUNTS * trial_count;
    let (trials, measured) = frame.run("testing a pixel's fragments one by one", &plan, |step, index| {
        let drawn = tried[index];
        let tests = tests_of(&drawn.census.setup, drawn.subpass);
        record_trials(step, &drawn.site, (&drawn.census, &drawn.fragments), &tests, logger)
    })?;
    let mut trials = trials.into_iter().flatten();
    for (drawn, method) in draws.iter_mut().zip(methods) {
        let (site, real) = (drawn.site, drawn.ends[1]);
        let mut is_possible = true;
        match method {
            Method::Evident => drawn.walk(|_, _| Ok(real))?,
            Method::Trials => drawn.walk(|fragment, stored| {
                let Some(trial) = trials.next() else { return Ok(stored) };
                let (failure, can_be, after) = trial.outcome(&site, &measured)?;
                (fragment.failure, is_possible) = (failure, is_possible && can_be);
                Ok(after)
            })?,
            Method::Estimate => {
                let setup = drawn.census.setup.clone();
                let merger = OutputMerger::new(&setup.fixed, drawn.subpass, &site);
                drawn.walk(|fragment, stored| Ok(merger.estimate(fragment, stored)))?
            }
        }
        drawn.is_doubtful |= !is_possible;
        drawn.close(method);
        add_notes(notes, drawn.notes(method));
    }
    add_notes(notes, measured.notes);
    Ok(())
}
