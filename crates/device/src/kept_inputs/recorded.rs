//! One recorded build, with the copies of its inputs, and what each run of it has left.

use std::ops::Range;
use std::sync::{Arc, Mutex, OnceLock, PoisonError, Weak};

use vkreel_codec::records::BuiltGeometry;
use vkreel_commands::{GeometryInputs, INSTANCE_SIZE, MissingInputs, StructureInputs};

use super::staging::{Budget, Claim, Room};

/// The inputs of a structure, or why they are not known.
pub type Kept = Result<Arc<StructureInputs>, MissingInputs>;

/// Where the inputs of a geometry lie in its build's room.
pub(super) struct StagedGeometry {
    pub shape: BuiltGeometry,
    pub stride: u64,
    pub is_array_of_pointers: bool,
    /// Its elements, its indices and its transform.
    pub places: [Range<usize>; 3],
}

/// Command buffers own it, so it is dropped only when none of them can be running.
pub(super) struct RecordedBuild {
    /// With no geometries.
    pub outline: StructureInputs,
    pub geometries: Vec<StagedGeometry>,
    pub room: Room,
    pub budget: Budget,
    /// The run whose inputs are in the room.
    pub last_run: Mutex<Weak<BuildRun>>,
}

/// One run of a build, which the structure that it built owns, and each copy of that. Its inputs leave the room only if
/// they are asked for, or if it outlives its turn there.
pub(super) struct BuildRun {
    build: Weak<RecordedBuild>,
    kept: OnceLock<(Kept, Option<Claim>)>,
}

impl RecordedBuild {
    /// The last run has finished, as a command buffer is submitted again only then.
    pub fn run(self: &Arc<Self>) -> Arc<BuildRun> {
        self.vacate();
        let run = Arc::new(BuildRun {
            build: Arc::downgrade(self),
            kept: OnceLock::new(),
        });
        *self.last_run.lock().unwrap_or_else(PoisonError::into_inner) = Arc::downgrade(&run);
        run
    }

    fn vacate(&self) {
        let last = self.last_run.lock().unwrap_or_else(PoisonError::into_inner).upgrade();
        last.inspect(|run| _ = run.kept.get_or_init(|| self.gather(None)));
    }

    /// The addresses of the instances, if the build has them behind pointers.
    pub fn pointers(&self) -> Option<impl Iterator<Item = u64>> {
        let geometry = self.geometries.iter().find(|it| it.is_array_of_pointers)?;
        let pointers = self.room.bytes()[geometry.places[0].clone()].as_chunks().0;
        Some(pointers.iter().copied().map(u64::from_le_bytes))
    }

    /// `pointed_to` has the instances of [`RecordedBuild::pointers`].
    fn gather(&self, pointed_to: Option<&[u8]>) -> (Kept, Option<Claim>) {
        let gather = |geometry: &StagedGeometry| {
            let [data, indices, transform] = geometry.places.clone().map(|place| &self.room.bytes()[place]);
            let elements = match geometry.is_array_of_pointers {
                true => (pointed_to.ok_or(MissingInputs::BehindPointers)?, INSTANCE_SIZE as u64),
                false => (data, geometry.stride),
            };
            GeometryInputs::gather(geometry.shape, elements, indices, transform).ok_or(MissingInputs::OutsideBuffers)
        };
        let inputs = match self.geometries.iter().map(gather).collect() {
            Ok(geometries) => StructureInputs {
                geometries,
                ..self.outline
            },
            Err(missing) => return (Err(missing), None),
        };
        let claim = self.budget.claim(inputs.size());
        let kept = claim.as_ref().map(|_| Arc::new(inputs));
        (kept.ok_or(MissingInputs::TooLarge), claim)
    }
}

impl Drop for RecordedBuild {
    fn drop(&mut self) {
        self.vacate();
    }
}

impl BuildRun {
    pub fn known(kept: Kept) -> Arc<Self> {
        Arc::new(Self {
            build: Weak::new(),
            kept: OnceLock::from((kept, None)),
        })
    }

    /// Its build, while the inputs are still in the room.
    pub fn unread_build(&self) -> Option<Arc<RecordedBuild>> {
        self.build.upgrade().filter(|_| self.kept.get().is_none())
    }

    /// The run has finished.
    pub fn read(&self, pointed_to: Option<&[u8]>) -> Kept {
        match self.unread_build() {
            Some(build) => self.kept.get_or_init(|| build.gather(pointed_to)).0.clone(),
            // A build that is being dropped on another thread is about to leave them here.
            None => self.kept.wait().0.clone(),
        }
    }
}
