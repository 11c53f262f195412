//! What copies, clears and presents read and write.

use vkreel_analysis::model::Objects;
use vkreel_commands::{self as commands, Access, AccessKind, Bytes, Mode, Source, Texels};
use vulkanalia::vk;

use super::supplied::{Effect, Rows, SliceContents, Supplied};
use super::{Part, Slice, Span};

/// Above the number of queries that a program copies at once, with gaps between them.
const MAX_RESULTS: usize = 1 << 20;

#[derive(Default)]
pub(crate) struct Transfer {
    pub reads: Vec<Part>,
    pub writes: Vec<Part>,
    /// What it does to the supplied contents, if that is known.
    pub effects: Vec<Effect>,
    /// What it writes in a way that only the GPU can tell.
    pub made: Vec<Part>,
}

struct Builder<'a> {
    objects: &'a Objects,
    supplied: &'a Supplied,
    transfer: Transfer,
}

impl Transfer {
    pub fn of(accesses: &[Access], objects: &Objects, supplied: &Supplied) -> Self {
        let mut builder = Builder {
            objects,
            supplied,
            transfer: Self::default(),
        };
        accesses.iter().for_each(|access| builder.add(access));
        builder.transfer
    }

    /// Whether it only brings the program's data to where later work reads it. How data gets there varies from run
    /// to run in many programs, so it is compared where it is read.
    pub fn is_upload(&self, objects: &Objects) -> bool {
        let transfers = vk::BufferUsageFlags::TRANSFER_SRC | vk::BufferUsageFlags::TRANSFER_DST;
        let is_dead_end = |part: &Part| {
            objects
                .buffer(part.resource())
                .is_some_and(|it| transfers.contains(it.usage))
        };
        !self.effects.is_empty() && self.made.is_empty() && !self.writes.iter().any(is_dead_end)
    }
}

impl Builder<'_> {
    fn add(&mut self, access: &Access) {
        let objects = self.objects;
        match (&access.part, access.kind.mode()) {
            (commands::Part::Texels(texels), Mode::Read) if access.kind == AccessKind::PresentRead => {
                let shown = Slice::of_texels(objects, texels).first().copied().map(Part::Texels);
                self.transfer.reads.extend(shown);
                self.transfer.writes.extend(shown);
            }
            (commands::Part::Texels(texels), Mode::Read) => self
                .transfer
                .reads
                .extend(Slice::of_texels(objects, texels).into_iter().map(Part::Texels)),
            (commands::Part::Texels(texels), Mode::Write) => match &access.source {
                Source::Bytes(from) => self.upload(from, texels),
                _ => self.make(Slice::of_texels(objects, texels)),
            },
            (commands::Part::Bytes(bytes), Mode::Write) => self.write_bytes(bytes, &access.source),
            _ => {}
        }
    }

    fn write_bytes(&mut self, bytes: &Bytes, source: &Source) {
        let objects = self.objects;
        let to = Span::new(objects, bytes.buffer, bytes.offset, bytes.rows.size());
        match source {
            Source::Bytes(from) => self.copy(Span::new(objects, from.buffer, from.offset, from.rows.size()), to),
            Source::Word(word) => self.supply(Part::Bytes(to), Effect::Fill(to, *word)),
            Source::Data(data, _) => self.supply(Part::Bytes(to), Effect::Write(to, data.to_vec())),
            Source::Texels(texels) => {
                let slices = self
                    .slices_in_buffer(bytes, texels)
                    .into_iter()
                    .map(|(_, span)| Part::Bytes(span));
                self.transfer.writes.extend(slices.clone());
                self.transfer.made.extend(slices);
            }
            // These are compared where they are read or copied, and then only if another run must repeat them.
            Source::Queries { pool, is_awaited } => {
                let is_repeatable = *is_awaited
                    && objects
                        .query_pool(*pool)
                        .is_some_and(|it| it.why_unrepeatable(false).is_none());
                for result in bytes.rows.ranges().take(MAX_RESULTS) {
                    let span = to.narrowed(result.start, result.end - result.start);
                    self.transfer.effects.push(Effect::Results { span, is_repeatable });
                    self.transfer.made.push(Part::Bytes(span));
                }
            }
            Source::Computed | Source::Driver => {}
        }
    }

    fn supply(&mut self, part: Part, effect: Effect) {
        self.transfer.writes.push(part);
        self.transfer.effects.push(effect);
    }

    fn make(&mut self, slices: impl IntoIterator<Item = Slice>) {
        for part in slices.into_iter().map(Part::Texels) {
            self.transfer.writes.push(part);
            self.transfer.made.push(part);
        }
    }

    fn is_known(&self, span: Span) -> bool {
        self.supplied.made_in(self.objects, span).is_empty()
    }

    fn copy(&mut self, from: Span, to: Span) {
        self.transfer.reads.push(Part::Bytes(from));
        let repeatable = self.supplied.unrepeatable_in(self.objects, from).outside(0..from.size);
        self.transfer.writes.extend(
            repeatable
                .into_iter()
                .map(|it| Part::Bytes(to.narrowed(it.start, it.end - it.start))),
        );
        self.transfer.effects.push(Effect::Copy { from, to });
        if self.supplied.made_in(self.objects, from).contains(&(0..from.size)) {
            self.transfer.made.push(Part::Bytes(to));
        }
    }

    fn upload(&mut self, bytes: &Bytes, texels: &Texels) {
        for (to, from) in self.slices_in_buffer(bytes, texels) {
            self.transfer.reads.push(Part::Bytes(from));
            let is_made = matches!(self.supplied.held(to), Some(SliceContents::Made(_)));
            match Rows::new(self.objects, to, texels, &bytes.rows) {
                Some(rows) if self.is_known(from) && (rows.is_whole() || !is_made) => {
                    self.supply(Part::Texels(to), Effect::Upload { from, to, rows });
                }
                _ => self.make([to]),
            }
        }
    }

    /// Each slice of a copy between a buffer and an image, with its bytes in the buffer.
    fn slices_in_buffer(&self, bytes: &Bytes, texels: &Texels) -> Vec<(Slice, Span)> {
        let span = |index: u64| {
            let offset = bytes
                .offset
                .saturating_add(index.saturating_mul(bytes.rows.slice_pitch));
            Span::new(self.objects, bytes.buffer, offset, bytes.rows.slice_size())
        };
        Slice::of_texels(self.objects, texels)
            .into_iter()
            .zip((0..).map(span))
            .collect()
    }
}
