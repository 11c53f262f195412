//! Makes a shader note the elements of descriptor arrays that it uses, and the addresses that it follows.

use std::collections::{HashMap, HashSet};

use rspirv::spirv::{ExecutionMode, Op};

use super::descriptor_origins::{DescriptorOrigins, Origin};
use super::use_entries::TagSource;
use super::use_table::MAX_INTERVAL_BYTES;
use super::use_writer::UseWriter;
use crate::module::{Id, Instruction};
use crate::rewrite::Editor;
use crate::{AccessMode, EntryPoint, Reach, ScalarKind};

/// The most instructions that are followed back from a pointer to its root.
const MAX_HOPS: usize = 256;
/// An array has a site for each [`AccessMode`].
const MODES: u32 = 4;

/// How [`EntryPoint::with_use_log`] logs.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct UseLog {
    /// The device address of a [`UseTable`](super::UseTable)'s memory.
    pub address: u64,
    pub tag_source: TagSource,
    /// The number of its first site. Shaders that run in one event need numbers of their own.
    pub first_site: u32,
    /// Logging makes a fragment shader run for hidden fragments too, unless it is given early tests.
    pub adds_early_tests: bool,
    /// A loop's accesses through one pointer give one range, gaps and all, which is much quicker.
    pub joins_accesses: bool,
}

/// What the entries of a site are about.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum UseSite {
    /// The key is an element of the array with this index among the shader's resources.
    Element(usize, AccessMode),
    /// The key is the low word of an acceleration structure's address.
    Structure,
    /// An index in [`Reach::address_sites`].
    Address(usize),
}

impl Reach {
    /// The sites have this order: those of a descriptor that is in no logged array, which are ignored; those of each
    /// resource; that of structures; and those of addresses.
    fn structure_site(&self) -> u32 {
        (self.arrays.keys().last().map_or(0, |last| *last as u32 + 1) + 1) * MODES
    }

    /// How many numbers the shader's sites take.
    pub fn site_count(&self) -> u32 {
        self.structure_site() + 1 + self.address_sites.len() as u32
    }

    /// A site by its number, counted from the shader's first.
    pub fn site(&self, number: u32) -> Option<UseSite> {
        Some(match number.checked_sub(self.structure_site()) {
            None => UseSite::Element((number / MODES).checked_sub(1)? as usize, AccessMode::from_bits(number)),
            Some(0) => UseSite::Structure,
            Some(after) => UseSite::Address(Some(after as usize - 1).filter(|it| *it < self.address_sites.len())?),
        })
    }
}

impl EntryPoint<'_> {
    /// The same shader, which also fills a [`UseTable`](super::UseTable). `reach` is its own. The device needs
    /// `bufferDeviceAddress`, and stores from the shader's stage.
    pub fn with_use_log(&self, reach: &Reach, log: &UseLog) -> Vec<u32> {
        let first_site_of =
            |(variable, array): (&Id, &usize)| (*variable, log.first_site + (*array as u32 + 1) * MODES);
        let mut logger = UseLogger {
            editor: Editor::new(self),
            writer: UseWriter::default(),
            reach,
            first_site: log.first_site,
            joins_accesses: log.joins_accesses,
            run_counts: self.run_counts(),
            runs: None,
            origins: DescriptorOrigins::new(reach.computed.iter().map(first_site_of), log.first_site),
            noted: HashSet::new(),
        };
        if log.adds_early_tests {
            logger.editor.add_mode(ExecutionMode::EarlyFragmentTests);
        }
        for position in self
            .functions()
            .into_iter()
            .flat_map(|it| self.module.function_range(it))
        {
            logger.emit_before(position, &self.module.instructions[position]);
            logger.editor.insert_before(position);
        }
        let UseLogger {
            mut editor, mut writer, ..
        } = logger;
        let main = editor.begin_function();
        editor.call(self.function, &[]);
        writer.emit_ending(&mut editor);
        editor.end_function();
        writer.finish(&mut editor, log.address, log.tag_source);
        editor.finish(main)
    }
}

struct UseLogger<'a> {
    editor: Editor<'a>,
    writer: UseWriter,
    reach: &'a Reach,
    first_site: u32,
    joins_accesses: bool,
    run_counts: HashMap<Id, u32>,
    /// Of the present block.
    runs: Option<u32>,
    /// An array's number is its first site.
    origins: DescriptorOrigins,
    /// What the present block has logged already.
    noted: HashSet<(Origin, AccessMode)>,
}

impl UseLogger<'_> {
    fn emit_before(&mut self, position: usize, instruction: &Instruction) {
        let (module, reach) = (self.editor.module, self.reach);
        if instruction.op == Op::Label {
            self.runs = self.run_counts.get(&instruction.result).copied();
        }
        for (id, mode) in module.descriptor_uses(instruction) {
            if let Some(index) = reach.site_indices.get(&(position, id)) {
                self.emit_address(*index, id);
            } else if reach.carriers.contains(&id)
                && let Some(origin) = module.origin_of(id).filter(|it| self.noted.insert((*it, mode)))
            {
                let [first_site, element] = self.origins.emit(&mut self.editor, Some(origin));
                let mode = self.editor.uint(mode.bits());
                let site = self.editor.emit_uint(Op::IAdd, &[first_site, mode]);
                self.writer.emit_key(&mut self.editor, [site, element], self.runs);
            }
        }
        if instruction.op == Op::ConvertUToAccelerationStructureKHR {
            let site = self.editor.uint(self.first_site + reach.structure_site());
            let [low, _] = self.emit_halves(instruction.operand(0));
            self.writer.emit_key(&mut self.editor, [site, low], self.runs);
        }
        self.origins
            .emit_passing(&mut self.editor, instruction, |it| reach.carriers.contains(&it));
        if needs_ending(instruction) {
            self.writer.emit_ending(&mut self.editor);
        }
        if leaves_block(instruction) {
            self.writer.emit_room(&mut self.editor);
            self.noted.clear();
        }
    }

    fn emit_address(&mut self, index: usize, pointer: Id) {
        let data_type = self.reach.address_sites[index].data_type.as_ref();
        let size = data_type.map_or(u64::MAX, |it| it.size).min(MAX_INTERVAL_BYTES - 1);
        let site = self.first_site + self.reach.structure_site() + 1 + index as u32;
        let [site, size] = [site, size as u32].map(|value| self.editor.uint(value));
        let [low, high] = self.emit_halves(pointer);
        let module = self.editor.module;
        let base = |id: &Id| {
            let chain = module
                .definition(*id)
                .filter(|it| it.is_access_chain() || it.op == Op::PtrAccessChain);
            chain.map(|chain| chain.operand(0))
        };
        let root = std::iter::successors(Some(pointer), base).take(MAX_HOPS).last();
        let root = root.filter(|_| self.joins_accesses && data_type.is_some());
        let root = root.map(|root| self.emit_halves(root)[0]);
        self.writer
            .emit_address(&mut self.editor, [site, low, high, size], root, self.runs);
    }

    /// Of a pointer, a 64-bit integer or a pair of words.
    fn emit_halves(&mut self, address: Id) -> [Id; 2] {
        let pair_type = self.editor.vector_type(ScalarKind::Uint, 32, 2);
        let pair = self.editor.emit_as(Op::Bitcast, pair_type, address);
        [0, 1].map(|half| self.editor.emit_uint(Op::CompositeExtract, &[pair, half]))
    }
}

/// Where the invocation may end or can no longer store, and where other shaders run, which may share its private arrays.
fn needs_ending(instruction: &Instruction) -> bool {
    let aborts = rspirv::grammar::reflect::is_abort(instruction.op) && instruction.op != Op::Unreachable;
    aborts
        || instruction.is_discard()
        || matches!(
            instruction.op,
            Op::ReportIntersectionKHR | Op::TraceRayKHR | Op::ExecuteCallableKHR
        )
}

/// Whether an instruction ends its block, or runs other code.
fn leaves_block(instruction: &Instruction) -> bool {
    matches!(instruction.op, Op::SelectionMerge | Op::LoopMerge | Op::FunctionCall)
        || rspirv::grammar::reflect::is_block_terminator(instruction.op)
}
