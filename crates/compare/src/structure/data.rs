//! What differs between the inputs of two steps.

use std::collections::{BTreeMap, BTreeSet};

use serde_json::{Value, json};
use vkreel_codec::ids::Id;
use vkreel_pixels::Texels;

use super::align::Row;
use super::aligned::Aligned;
use super::bytes;
use super::counterparts::name_address;
use super::findings::Finding;
use crate::frame::{Cursor, Part, Slice, SliceContents, Slot, Source, StepInputs, hash_of, settings};
use crate::{Kind, Tolerance, compare_pictures};

/// The most elements of one array of descriptors that get a finding.
const MAX_ELEMENTS: usize = 8;

/// Two steps that stand for each other.
pub(super) struct Pair<'a, 'b> {
    pub at: [&'a StepInputs<'a>; 2],
    pub cursors: &'a mut [Cursor<'b>; 2],
    /// For each side and step, its row.
    pub rows: [&'a [Row]; 2],
    pub aligned: &'a Aligned<'b>,
}

impl Pair<'_, '_> {
    /// Of an array, only the `used` elements count, where those are known.
    pub fn compare_slot(&mut self, slot: Slot, used: Option<&BTreeSet<u32>>) -> Vec<Finding> {
        let mut elements = BTreeMap::<u32, [Option<Source>; 2]>::new();
        for side in [0, 1] {
            self.at[side].visit(slot, |element, source| {
                if used.is_none_or(|it| it.contains(&element)) {
                    elements.entry(element).or_default()[side] = Some(source);
                }
            });
        }
        let mut findings = Vec::new();
        for (element, sources) in elements {
            let (name, earlier) = (self.at[0].name_of(slot, element), findings.len());
            match sources {
                _ if findings.len() >= MAX_ELEMENTS => break,
                [Some(first), Some(second)] => {
                    let sources = [&first, &second];
                    let hashes = [0, 1].map(|side| {
                        self.cursors[side]
                            .scanner
                            .hash_source(sources[side], self.at[side].reads(slot, element))
                    });
                    if hashes[0] != hashes[1] {
                        findings.extend(self.compare_sources(slot, element, &name, sources));
                    }
                }
                sources if matches!(slot, Slot::Binding { .. }) => {
                    let [before, after] = sources.map(|it| json!(if it.is_some() { "bound" } else { "not bound" }));
                    findings.extend(Finding::of_values(Kind::State, &name, [&before, &after]));
                }
                // The arguments or the targets tell of this.
                _ => {}
            }
            // An element that no shader uses, or the padding of a record, is like a constant without effect.
            let is_computed = self.at[0].binding(slot).is_some_and(|it| it.has_computed_index);
            if (is_computed && used.is_none()) || (matches!(slot, Slot::Table(_)) && element % 2 == 1) {
                findings[earlier..]
                    .iter_mut()
                    .for_each(|it| it.constants.push(hash_of(&name)));
            }
        }
        findings
    }

    fn compare_sources(&self, slot: Slot, element: u32, name: &str, sources: [&Source; 2]) -> Option<Finding> {
        let parts = [0, 1].map(|side| sources[side].parts(self.at[side].objects));
        let resources = parts
            .each_ref()
            .map(|parts| parts.first().map_or(Id::NULL, |part| part.resource()));
        let [before, after] = [0, 1].map(|side| self.settings(side, slot, sources[side]));
        let finding = Finding::of_values(Kind::State, name, [&before, &after]).or_else(|| match sources {
            [Source::Image { .. } | Source::Slice(_), _] => {
                parts[0].iter().zip(&parts[1]).find_map(|pair| match pair {
                    (Part::Texels(first), Part::Texels(second)) => self.compare_slices(name, [*first, *second]),
                    _ => None,
                })
            }
            [Source::Handle(first, pipeline), Source::Handle(second, other)] => {
                let before = json!(self.cursors[0].scanner.group(*first, *pipeline));
                Finding::of_values(
                    Kind::State,
                    name,
                    [&before, &json!(self.cursors[1].scanner.group(*second, *other))],
                )
            }
            _ => self.compare_bytes(slot, element, name, sources),
        });
        // Buffers are left to their contents, as allocators put constants now in one and now in another.
        let is_texture = matches!((slot, sources[0]), (Slot::Binding { .. }, Source::Image { .. }));
        let finding = finding?.about(resources);
        let rebinding = (is_texture && finding.kind == Kind::Data).then(|| self.aligned.rebinding(name, resources));
        Some(rebinding.flatten().unwrap_or(finding))
    }

    fn settings(&self, side: usize, slot: Slot, source: &Source) -> Value {
        let object = |id| settings::object(self.at[side].objects, id);
        match *source {
            Source::Image { view, sampler } => {
                json!({"view": object(view.untyped()), "sampler": object(sampler.into())})
            }
            Source::Bytes { view, .. } if !view.is_null() => object(view.into()),
            Source::Slice(slice) if slot == Slot::Sources && self.at[side].state.subpass().is_none() => {
                object(slice.image.into())
            }
            _ => Value::Null,
        }
    }

    fn compare_bytes(&self, slot: Slot, element: u32, name: &str, sources: [&Source; 2]) -> Option<Finding> {
        // What either side leaves unread, or has from the GPU, does not count.
        let mut ignored = Vec::new();
        for reads in self.at.map(|at| at.reads(slot, element)) {
            let starts = std::iter::once(0).chain(reads.iter().map(|read| read.end));
            let ends = reads.iter().map(|read| read.start).chain([u64::MAX]);
            ignored.extend(starts.zip(ends).map(|(start, end)| start..end));
        }
        let mut contents = [0, 1].map(|side| match sources[side] {
            Source::Bytes { span, .. } => {
                let supplied = &self.cursors[side].scanner.supplied;
                let objects = self.at[side].objects;
                ignored.extend(supplied.made_in(objects, *span));
                supplied.read(objects, *span)
            }
            Source::Inline(bytes) => bytes.to_vec(),
            _ => Vec::new(),
        });
        for bytes in &mut contents {
            let length = bytes.len() as u64;
            ignored
                .iter()
                .for_each(|it| bytes[it.start.min(length) as usize..it.end.min(length) as usize].fill(0));
        }
        let events = self.at.map(|at| &at.action.event);
        let [first, second] = &mut contents;
        self.aligned.equalise_pointers(events, first, second);
        let address = |side: usize, address| name_address(self.at[side].state.model(), events[side], address);
        let (contents, [at, other]) = (contents.each_ref().map(Vec::as_slice), self.at);
        let blocks = self
            .at
            .map(|at| at.binding(slot).map_or(&[][..], |binding| &binding.blocks));
        let leaves = match (slot, &at.fixed, &other.fixed) {
            // Bytes that are laid out differently cannot be compared, and the shaders or the state tell of it.
            _ if blocks[0] != blocks[1] => return None,
            _ if !blocks[0].is_empty() => bytes::members(name, contents, blocks[0], address),
            (Slot::Vertices { binding }, Some(fixed), Some(other_fixed)) => {
                let first = at.vertex_span(binding)?.1;
                let is_alike =
                    fixed.vertex_bindings == other_fixed.vertex_bindings && first == other.vertex_span(binding)?.1;
                is_alike.then(|| bytes::attributes(contents, fixed, binding, first, |it| attribute_name(at, it)))?
            }
            (Slot::Indices, ..) => {
                let [width, other_width] = self.at.map(|at| at.state.index_buffer().map(|it| it.byte_stride));
                if width != other_width {
                    return Finding::of_values(Kind::State, "index_size", [&json!(width), &json!(other_width)]);
                }
                bytes::numbers(name, contents, width? as usize)
            }
            _ => bytes::numbers(&format!("{name}.words"), contents, 4),
        };
        let constants = leaves
            .iter()
            .filter(|_| !blocks[0].is_empty())
            .map(|(path, _)| hash_of(path))
            .collect();
        Some(Finding {
            constants,
            ..Finding::of_leaves(Kind::Data, leaves)?
        })
    }

    fn compare_slices(&self, name: &str, slices: [Slice; 2]) -> Option<Finding> {
        let held = [0, 1].map(|side| self.cursors[side].scanner.supplied.held(slices[side]));
        let [
            Some(SliceContents::Supplied(first)),
            Some(SliceContents::Supplied(second)),
        ] = held
        else {
            return self.compare_producers(name, held);
        };
        let [before, after] = [(0, first), (1, second)].map(|(side, packed)| {
            let slice = slices[side];
            let objects = self.at[side].objects;
            let [width, height] = slice.size(objects).filter(|_| first.hash() != second.hash())?;
            let format = objects.image(slice.image)?.format;
            Texels::new(&packed.bytes, format, slice.aspect(), width, height).ok()
        });
        let comparison = compare_pictures(&before?, &after?, &Tolerance::default()).ok()?;
        let ([x, y], Slice { image, mip, layer, .. }) = (comparison.first_pixel?, slices[0]);
        let values = comparison
            .first_values?
            .map(|texel| bytes::shortened(json!(texel.map(|it| vkreel_analysis::values::Real::from(it.0 as f32)))));
        let level = if mip == 0 && layer == 0 {
            String::new()
        } else {
            format!(" of mip {mip}, layer {layer}")
        };
        let field = format!("'{}' texel ({x}, {y}){level}", self.at[0].objects.name(image));
        let mut finding = Finding::of_leaves(Kind::Data, vec![(field, values)])?;
        if comparison.differing_pixels > 1 {
            finding.summary += &format!(", the first of {} that differ", comparison.differing_pixels);
        }
        Some(finding)
    }

    /// Tells of an image that is the work of another pass of the frame than its counterpart is.
    fn compare_producers(&self, name: &str, held: [Option<&SliceContents>; 2]) -> Option<Finding> {
        let frames = self.cursors.each_ref().map(|cursor| cursor.frame);
        let steps = [0, 1].map(|side| match held[side] {
            Some(SliceContents::Made(producer)) if producer.frame == frames[side].model.number() => {
                Some(producer.step as usize)
            }
            _ => None,
        });
        let is_paired = |side: usize| steps[side].is_none_or(|step| self.rows[side][step][1 - side].is_some());
        let row = [0, 1]
            .into_iter()
            .find_map(|side| Some(self.rows[side][steps[side]?]))?;
        let [before, after] = [0, 1].map(|side| match steps[side].map(|step| frames[side].action(step)) {
            Some(action) => json!(format!("the output of event {}, {}", action.event.id, action.name())),
            None => json!("an image that the frame has not written"),
        });
        (row != steps && is_paired(0) && is_paired(1))
            .then(|| Finding::of_leaves(Kind::State, vec![(name.to_owned(), [before, after])]))?
    }
}

fn attribute_name(at: &StepInputs, location: u32) -> String {
    let reflection = at.program.shaders.first().and_then(|it| it.reflection().ok());
    let inputs = reflection.map_or(&[][..], |it| &it.inputs);
    let input = inputs
        .iter()
        .find(|input| input.location == Some(location) && !input.name.is_empty());
    input.map_or_else(|| format!("location{location}"), |input| input.name.clone())
}
